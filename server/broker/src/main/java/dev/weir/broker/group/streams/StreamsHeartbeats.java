package dev.weir.broker.group.streams;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.MemberProgress;
import dev.weir.nodesettings.StreamsGroupSettings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Joining, staying and leaving, which this protocol does through one request. */
final class StreamsHeartbeats {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final ApiError OTHER_TOPOLOGY = new ApiError(
            Errors.INVALID_REQUEST,
            "The group's members run another topology. Stop them all, and wait until the group is empty, before starting the new one.");

    private final Group host;
    private final StreamsMembers roster;
    private final TaskReconciler reconciler;

    /** When the wait for more members ends that began with the first. Another coordinator does not go on with it. */
    private long assignFromNanos;

    StreamsHeartbeats(Group host, StreamsMembers roster, TaskReconciler reconciler) {
        this.host = host;
        this.roster = roster;
        this.reconciler = reconciler;
        assignFromNanos = host.loop().nowNanos();
    }

    private long delayLeftMillis() {
        return Math.max(0, (assignFromNanos - host.loop().nowNanos()) / NANOS_PER_MILLI);
    }

    GroupResult heartbeat(StreamsHeartbeat request, Consumer<HeartbeatAnswer> reply) {
        StreamsGroupHeartbeatRequestData data = request.data();
        StreamsMember member = roster.find(data.memberId(), data.instanceId());
        if (host.isWriting(StreamsGroupRecords.memberKey(host.groupId(), data.memberId()))) {
            return GroupResult.RETRY;
        } else if (request.joins()) {
            return join(request, member, reply);
        } else if (member == null) {
            return refuse(reply, new ApiError(Errors.UNKNOWN_MEMBER_ID));
        } else if (!member.memberId().equals(data.memberId())) {
            return refuse(reply, new ApiError(Errors.FENCED_INSTANCE_ID));
        } else if (data.memberEpoch() < 0) {
            return host.whenMembershipIsStored(() -> leave(member, data, reply));
        }
        Optional<Set<Task>> owned = request.ownedTasks(roster.topology());
        if (!member.progress().acceptsEpoch(data.memberEpoch(), owned)) {
            return refuse(reply, new ApiError(Errors.FENCED_MEMBER_EPOCH));
        } else if (!owned.orElse(Set.of()).stream().allMatch(task -> couldRun(member, task))) {
            return refuse(
                    reply,
                    new ApiError(Errors.INVALID_REQUEST, "The member lists a task that the topology does not have."));
        }
        roster.renewSession(member.memberId());
        return reconcile(member, member.progress(), request, owned, roster.layout(), reply);
    }

    /** A member may still run a task whose topic has been made again with fewer partitions. */
    private boolean couldRun(StreamsMember member, Task task) {
        List<Integer> counts = roster.layout().taskCounts();
        return task.subtopology() >= 0
                && task.partition() >= 0
                && (counts.isEmpty()
                        || task.partition() < counts.get(task.subtopology())
                        || member.progress().held().containsKey(task));
    }

    /** The first member of an empty group sets the topology. A joining member runs nothing, so it inherits only its former target. */
    private GroupResult join(
            StreamsHeartbeat request, @Nullable StreamsMember former, Consumer<HeartbeatAnswer> reply) {
        Errors error = roster.admit(request.data().memberId(), request.data().instanceId());
        if (error != Errors.NONE) {
            return refuse(reply, new ApiError(error));
        }
        StreamsTopology topology = StreamsTopology.of(request.data().topology());
        boolean isFirst = roster.members().isEmpty();
        if (isFirst) {
            assignFromNanos =
                    host.loop().nowNanos() + roster.settings().initialRebalanceDelayMillis() * NANOS_PER_MILLI;
        } else if (topology.epoch() >= roster.topology().epoch() && !topology.equals(roster.topology())) {
            return refuse(reply, OTHER_TOPOLOGY);
        }
        return reconcile(
                former,
                MemberProgress.towards(
                        former == null ? Set.of() : former.progress().target()),
                request,
                Optional.of(Set.of()),
                isFirst ? new TaskLayout(topology, host.catalog()) : roster.layout(),
                reply);
    }

    private GroupResult leave(
            StreamsMember member, StreamsGroupHeartbeatRequestData request, Consumer<HeartbeatAnswer> reply) {
        var response = new StreamsGroupHeartbeatResponseData()
                .setMemberId(member.memberId())
                .setMemberEpoch(request.memberEpoch());
        Consumer<Errors> done = error -> reply.accept(
                error == Errors.NONE
                        ? new HeartbeatAnswer(response, List.of())
                        : HeartbeatAnswer.refusal(new ApiError(error)));
        String shutdownBy = request.shutdownApplication() ? member.memberId() : null;
        return request.memberEpoch() == MemberProgress.PAUSED_EPOCH
                ? reconciler.pause(member, shutdownBy, done)
                : reconciler.removeMembers(Set.of(member.memberId()), shutdownBy, done);
    }

    private GroupResult reconcile(
            @Nullable StreamsMember stored,
            MemberProgress<Task> progress,
            StreamsHeartbeat request,
            Optional<Set<Task>> owned,
            TaskLayout layout,
            Consumer<HeartbeatAnswer> reply) {
        String memberId = request.data().memberId();
        StreamsGroupSettings settings = roster.settings();
        long delayMillis = delayLeftMillis();
        StreamsMember arrived =
                new StreamsMember(memberId, request.appliedTo(stored == null ? null : stored.profile()), progress);
        ReportedOffsets.Report offsets = request.appliedTo(roster.offsets.of(memberId), layout.topology());
        return reconciler.reconcile(
                new TaskReconciler.Arrival(
                        stored,
                        arrived,
                        owned,
                        offsets.reached(),
                        request.data().shutdownApplication()),
                layout.topology(),
                new TaskAssignor.Goal(
                        delayMillis > 0 ? List.of() : layout.taskCounts(),
                        settings.standbyReplicas(),
                        settings.rackAwareTags()),
                error -> {
                    if (error != Errors.NONE) {
                        roster.onRefusedWrite(
                                memberId,
                                error,
                                refusal -> reply.accept(HeartbeatAnswer.refusal(new ApiError(refusal))));
                        return;
                    }
                    StreamsMember member = requireNonNull(roster.withId(memberId));
                    roster.renewSession(memberId);
                    roster.offsets.put(memberId, offsets);
                    // A member lists its tasks after an error or a timeout too, when it may have missed a reply.
                    boolean withTasks = owned.isPresent() || !member.progress().equals(progress);
                    reply.accept(new HeartbeatReply(request, member, roster, layout, settings)
                            .answer(withTasks, delayMillis));
                });
    }

    private static GroupResult refuse(Consumer<HeartbeatAnswer> reply, ApiError error) {
        return GroupResult.respond(reply, HeartbeatAnswer.refusal(error));
    }
}
