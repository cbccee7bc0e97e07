package dev.weir.broker.group.consumer;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.consumer.ConsumerGroupRecords.GroupEpoch;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.GroupSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Joining, staying and leaving, which this protocol does through one request. Targets do not overlap, so the steps of
 * different members are stored side by side. Whatever changes the members or the targets waits for those in flight.
 */
record HeartbeatProcessor(Group host, ConsumerMembers roster, TargetAssignment targets) {
    /** For a member that is waiting for partitions, which it can learn of only by asking. */
    private static final int WAITING_INTERVAL_MILLIS = 200;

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
        } else if (data.memberEpoch() < 0) {
            return leave(member, data.memberEpoch(), reply);
        } else if (!member.acceptsEpoch(data.memberEpoch(), request.ownedPartitions())) {
            return refuse(reply, Errors.FENCED_MEMBER_EPOCH);
        }
        return reconcile(member, member, request, reply);
    }

    /** The next heartbeat shares out their partitions, which keeps this write small enough for a full disk. */
    GroupResult removeMembers(Set<String> memberIds, Consumer<Errors> reply) {
        List<TableChange> records = new ArrayList<>();
        memberIds.forEach(memberId -> records.add(ConsumerGroupRecords.removeMember(host.groupId(), memberId)));
        if (!records.isEmpty()) {
            records.add(nextEpoch(host.loop().nowMillis()));
            targets.invalidate();
        }
        return GroupResult.writeToFreeSpace(records, reply);
    }

    /** A joining member reads nothing, so it can take over at once from its former self. */
    private GroupResult join(
            HeartbeatRequestFields request,
            @Nullable ConsumerMemberRecord former,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        String memberId = request.data().memberId().isEmpty()
                ? Uuid.randomUuid().toString()
                : request.data().memberId();
        ConsumerMemberRecord namesake = roster.withId(memberId);
        if (former != null
                && !former.memberId().equals(memberId)
                && former.epoch() != HeartbeatRequestFields.PAUSED_EPOCH) {
            return refuse(reply, Errors.UNRELEASED_INSTANCE_ID);
        } else if (former == null && roster.members().size() >= host.limits().maxMembers()) {
            return refuse(reply, Errors.GROUP_MAX_SIZE_REACHED);
        } else if (namesake != null
                && !Objects.equals(
                        namesake.subscription().instanceId(), request.data().instanceId())) {
            return refuse(reply, Errors.FENCED_INSTANCE_ID);
        }
        ConsumerMemberRecord member = former == null
                ? new ConsumerMemberRecord(memberId, request.appliedTo(null), 0, 0, Set.of(), Map.of(), Set.of())
                : former.succeededBy(memberId, roster.epoch());
        return reconcile(former, member, request, reply);
    }

    private GroupResult leave(
            ConsumerMemberRecord member, int epoch, Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        var response = new ConsumerGroupHeartbeatResponseData()
                .setMemberId(member.memberId())
                .setMemberEpoch(epoch);
        Consumer<Errors> done = error -> reply.accept(error == Errors.NONE ? response : ConsumerReplies.refusal(error));
        return epoch == HeartbeatRequestFields.PAUSED_EPOCH
                ? GroupResult.write(List.of(put(member.paused())), done)
                : host.whenMembershipIsStored(() -> removeMembers(Set.of(member.memberId()), done));
    }

    /** The member takes the place of the stored one, which is null for a newcomer and has another id for a successor. */
    private GroupResult reconcile(
            @Nullable ConsumerMemberRecord stored,
            ConsumerMemberRecord arrived,
            HeartbeatRequestFields request,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        String memberId = arrived.memberId();
        ConsumerMemberRecord member = arrived.withSubscription(request.appliedTo(arrived.subscription()));
        List<TableChange> records = new ArrayList<>();
        String formerId = stored == null ? memberId : stored.memberId();
        if (!formerId.equals(memberId)) {
            records.add(ConsumerGroupRecords.removeMember(host.groupId(), formerId));
        } else if (stored != null) {
            roster.renewSession(memberId);
        }

        int epoch = roster.epoch();
        boolean resubscribed = stored == null || !member.subscription().asksForSameAs(stored.subscription());
        if (resubscribed || !targets.isCurrent()) {
            if (host.isWritingMembership()) {
                return GroupResult.RETRY;
            }
            Stream<ConsumerMemberRecord> others =
                    roster.members().stream().filter(other -> !other.memberId().equals(formerId));
            Map<String, ConsumerMemberRecord> retargeted =
                    targets.compute(Stream.concat(others, Stream.of(member)), resubscribed);
            if (resubscribed || !retargeted.isEmpty()) {
                records.add(nextEpoch(roster.emptySinceMillis()));
                epoch++;
            }
            member = requireNonNullElse(retargeted.remove(memberId), member);
            retargeted.values().forEach(other -> records.add(put(other)));
        }

        ConsumerMemberRecord next = member.reconcile(epoch, request.ownedPartitions(), roster.heldByAnyone());
        if (!next.equals(stored)) {
            records.add(put(next));
        }
        int interval = host.limits().settingsOf(host.groupId()).get(GroupSettings.HEARTBEAT_INTERVAL_MS);
        boolean waits = next.revoking().isEmpty() && !next.isReconciledTo(epoch);
        var response = new ConsumerGroupHeartbeatResponseData()
                .setMemberId(memberId)
                .setMemberEpoch(next.epoch())
                .setHeartbeatIntervalMs(waits ? Math.min(interval, WAITING_INTERVAL_MILLIS) : interval)
                .setAssignment(
                        !next.equals(member) || request.isFullRequest() ? ConsumerReplies.assignment(next) : null);
        return GroupResult.write(records, error -> {
            if (error == Errors.NONE) {
                reply.accept(response);
            } else {
                onRefusedWrite(memberId, error, reply);
            }
        });
    }

    private void onRefusedWrite(String memberId, Errors error, Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        targets.invalidate();
        Consumer<Errors> refuse = unused -> reply.accept(ConsumerReplies.refusal(error));
        // A client gives up on this error, so its partitions should not wait for its session to end.
        host.submit(
                refuse,
                group -> error == Errors.POLICY_VIOLATION && roster.withId(memberId) != null
                        ? host.whenMembershipIsStored(() -> removeMembers(Set.of(memberId), refuse))
                        : GroupResult.respond(refuse, error));
    }

    private TableChange nextEpoch(long emptySinceMillis) {
        return ConsumerGroupRecords.putGroup(host.groupId(), new GroupEpoch(roster.epoch() + 1, emptySinceMillis));
    }

    private TableChange put(ConsumerMemberRecord member) {
        return ConsumerGroupRecords.putMember(host.groupId(), member);
    }

    private static GroupResult refuse(Consumer<ConsumerGroupHeartbeatResponseData> reply, Errors error) {
        return GroupResult.respond(reply, ConsumerReplies.refusal(error));
    }
}
