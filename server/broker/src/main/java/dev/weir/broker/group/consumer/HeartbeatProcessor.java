package dev.weir.broker.group.consumer;

import dev.weir.broker.group.store.ConsumerMemberRecord;
import dev.weir.broker.group.store.MemberSubscription;
import dev.weir.nodesettings.GroupSettings;
import dev.weir.settings.Settings;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Joining, staying and leaving, which this protocol does through one request. */
final class HeartbeatProcessor {
    /** For a member that is waiting for partitions, which it can learn of only by asking. */
    private static final int WAITING_INTERVAL_MILLIS = 200;

    private final ConsumerHost host;
    private final ConsumerMembers roster;
    private final TargetAssignment targets;

    HeartbeatProcessor(ConsumerHost host, ConsumerMembers roster, TargetAssignment targets) {
        this.host = host;
        this.roster = roster;
        this.targets = targets;
    }

    /** Gives the member a whole session in which to be heard from. */
    ConsumerMember seat(String memberId, ConsumerMemberRecord state) {
        var member = new ConsumerMember(memberId, state, host.loop(), expired -> {
            expel(expired);
            roster.whenStored(unused -> {});
        });
        roster.add(member);
        member.session.expireIn(host.settings().get(GroupSettings.SESSION_TIMEOUT_MS));
        if (!member.revoking.isEmpty()) {
            member.revocation.expireIn(member.subscription.rebalanceTimeoutMillis());
        }
        return member;
    }

    void expel(ConsumerMember member) {
        roster.remove(member);
        targets.update(true);
    }

    /** The answer may be sent only once the roster is stored. */
    ConsumerGroupHeartbeatResponseData answer(HeartbeatRequestFields request) {
        ConsumerGroupHeartbeatRequestData data = request.data();
        ConsumerMember member =
                data.instanceId() == null ? roster.withId(data.memberId()) : roster.withInstance(data.instanceId());
        if (request.joins()) {
            return join(request, member);
        } else if (member == null) {
            return ConsumerReplies.refusal(Errors.UNKNOWN_MEMBER_ID);
        } else if (!member.id.equals(data.memberId())) {
            return ConsumerReplies.refusal(Errors.FENCED_INSTANCE_ID);
        } else if (data.memberEpoch() < 0) {
            leave(member, data.memberEpoch());
            return new ConsumerGroupHeartbeatResponseData()
                    .setMemberId(member.id)
                    .setMemberEpoch(data.memberEpoch());
        } else if (!member.mayClaim(data.memberEpoch(), request.owned())) {
            return ConsumerReplies.refusal(Errors.FENCED_MEMBER_EPOCH);
        }
        return stay(member, request, false);
    }

    /** A joining member reads nothing, so it can take over at once from its former self. */
    private ConsumerGroupHeartbeatResponseData join(HeartbeatRequestFields request, @Nullable ConsumerMember former) {
        String memberId = request.data().memberId().isEmpty()
                ? Uuid.randomUuid().toString()
                : request.data().memberId();
        if (former != null && !former.id.equals(memberId) && former.epoch != HeartbeatRequestFields.PAUSED_EPOCH) {
            return ConsumerReplies.refusal(Errors.UNRELEASED_INSTANCE_ID);
        }
        if (former == null && roster.members().size() >= host.maxMembers()) {
            return ConsumerReplies.refusal(Errors.GROUP_MAX_SIZE_REACHED);
        }
        ConsumerMember namesake = roster.withId(memberId);
        if (namesake != null
                && !Objects.equals(
                        namesake.subscription.instanceId(), request.data().instanceId())) {
            return ConsumerReplies.refusal(Errors.FENCED_INSTANCE_ID);
        }
        var state = new ConsumerMemberRecord(memberId, request.appliedTo(null), 0, 0, Set.of(), Map.of(), Set.of());
        if (former != null) {
            former.letGo(roster.heldByAnyone);
            roster.remove(former);
            // Held from now, so that the former self can commit nothing.
            former.held.replaceAll((partition, since) -> roster.epoch);
            state = new ConsumerMemberRecord(memberId, former.subscription, 0, 0, former.target, former.held, Set.of());
        }
        ConsumerMember member = seat(memberId, state);
        roster.changed(member);
        return stay(member, request, former == null);
    }

    private void leave(ConsumerMember member, int epoch) {
        if (epoch == HeartbeatRequestFields.PAUSED_EPOCH) {
            member.letGo(roster.heldByAnyone);
            member.epoch = epoch;
            roster.changed(member);
        } else {
            expel(member);
        }
    }

    private ConsumerGroupHeartbeatResponseData stay(
            ConsumerMember member, HeartbeatRequestFields request, boolean isNew) {
        MemberSubscription old = member.subscription;
        member.subscription = request.appliedTo(old);
        targets.update(isNew
                || !member.subscription.topics().equals(old.topics())
                || !member.subscription.regex().equals(old.regex())
                || !member.subscription.assignor().equals(old.assignor()));
        boolean stepped = member.reconcile(roster.epoch, request.owned(), roster.heldByAnyone);
        if (stepped || !member.subscription.equals(old)) {
            roster.changed(member);
        }
        Settings settings = host.settings();
        member.session.expireIn(settings.get(GroupSettings.SESSION_TIMEOUT_MS));
        int interval = settings.get(GroupSettings.HEARTBEAT_INTERVAL_MS);
        boolean waits = member.revoking.isEmpty() && !member.hasReached(roster.epoch);
        return new ConsumerGroupHeartbeatResponseData()
                .setMemberId(member.id)
                .setMemberEpoch(member.epoch)
                .setHeartbeatIntervalMs(waits ? Math.min(interval, WAITING_INTERVAL_MILLIS) : interval)
                .setAssignment(stepped || request.saysEverything() ? ConsumerReplies.assignment(member) : null);
    }
}
