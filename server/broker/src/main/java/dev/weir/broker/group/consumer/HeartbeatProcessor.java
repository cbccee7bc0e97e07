package dev.weir.broker.group.consumer;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.MemberRoster;
import dev.weir.nodesettings.GroupSettings;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Joining, staying and leaving, which this protocol does through one request. */
record HeartbeatProcessor(Group host, ConsumerMembers roster, MemberReconciler reconciler) {
    GroupResult heartbeat(HeartbeatRequestFields request, Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        ConsumerGroupHeartbeatRequestData data = request.data();
        ConsumerMemberRecord member = roster.find(data.memberId(), data.instanceId());
        if (host.isWriting(ConsumerGroupRecords.memberKey(host.groupId(), data.memberId()))) {
            return GroupResult.RETRY;
        } else if (request.joins()) {
            return join(request, member, reply);
        } else if (member == null) {
            return refuse(reply, Errors.UNKNOWN_MEMBER_ID);
        } else if (!member.memberId().equals(data.memberId())) {
            return refuse(reply, Errors.FENCED_INSTANCE_ID);
        } else if (member.isClassic()) {
            return refuse(reply, Errors.UNKNOWN_MEMBER_ID);
        } else if (data.memberEpoch() < 0) {
            return leave(member, data.memberEpoch(), reply);
        } else if (!member.progress().acceptsEpoch(data.memberEpoch(), request.ownedPartitions())) {
            return refuse(reply, Errors.FENCED_MEMBER_EPOCH);
        }
        return reconcile(member, member, request, reply);
    }

    /** A joining member reads nothing, so it can take over at once from its former self. */
    private GroupResult join(
            HeartbeatRequestFields request,
            @Nullable ConsumerMemberRecord former,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        String memberId = request.data().memberId().isEmpty()
                ? Uuid.randomUuid().toString()
                : request.data().memberId();
        Errors error = roster.admit(memberId, request.data().instanceId());
        if (error != Errors.NONE) {
            return refuse(reply, error);
        }
        ConsumerMemberRecord member = former == null
                ? ConsumerMemberRecord.newcomer(memberId, request.appliedTo(null))
                : former.succeededBy(memberId, roster.epoch());
        return reconcile(former, member, request, reply);
    }

    private GroupResult leave(
            ConsumerMemberRecord member, int epoch, Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        var response = new ConsumerGroupHeartbeatResponseData()
                .setMemberId(member.memberId())
                .setMemberEpoch(epoch);
        Consumer<Errors> done = error -> reply.accept(error == Errors.NONE ? response : ConsumerReplies.refusal(error));
        return epoch == MemberProgress.PAUSED_EPOCH
                ? GroupResult.write(
                        List.of(reconciler.put(
                                member.withProgress(member.progress().paused()))),
                        done)
                : host.whenMembershipIsStored(() -> reconciler.removeMembers(Set.of(member.memberId()), done));
    }

    private GroupResult reconcile(
            @Nullable ConsumerMemberRecord stored,
            ConsumerMemberRecord arrived,
            HeartbeatRequestFields request,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        return reconciler.reconcile(
                stored,
                arrived.withSubscription(request.appliedTo(arrived.subscription())),
                request.ownedPartitions(),
                step -> reply.accept(responseTo(request, step)),
                error -> reply.accept(ConsumerReplies.refusal(error)));
    }

    private ConsumerGroupHeartbeatResponseData responseTo(HeartbeatRequestFields request, MemberReconciler.Step step) {
        ConsumerMemberRecord member = step.member();
        int interval = host.limits().settingsOf(host.groupId()).get(GroupSettings.HEARTBEAT_INTERVAL_MS);
        boolean waits = member.progress().waitsForOthers(step.groupEpoch());
        return new ConsumerGroupHeartbeatResponseData()
                .setMemberId(member.memberId())
                .setMemberEpoch(member.epoch())
                .setHeartbeatIntervalMs(waits ? Math.min(interval, MemberRoster.WAITING_INTERVAL_MILLIS) : interval)
                .setAssignment(step.moved() || request.isFullRequest() ? ConsumerReplies.assignment(member) : null);
    }

    private static GroupResult refuse(Consumer<ConsumerGroupHeartbeatResponseData> reply, Errors error) {
        return GroupResult.respond(reply, ConsumerReplies.refusal(error));
    }
}
