package dev.weir.broker.group.consumer;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_GROUP;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.SlidingTimeout;
import dev.weir.broker.group.consumer.ConsumerGroupRecords.GroupEpoch;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.nodesettings.GroupSettings;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A consumer group as its records have it, and the timeouts of its members. */
final class ConsumerMembers {
    private final Group host;
    private final Function<String, GroupResult> onTimeout;
    private final Map<String, ConsumerMemberRecord> byId = new HashMap<>();
    private final Map<String, String> idsByInstance = new HashMap<>();
    private final Map<String, Timeouts> timeouts = new HashMap<>();
    private final Set<PartitionId> heldByAnyone = new HashSet<>();
    private GroupEpoch group = new GroupEpoch(0, 0);
    private int classicMembers;

    private record Timeouts(SlidingTimeout session, SlidingTimeout revocation) {}

    ConsumerMembers(Group host, Function<String, GroupResult> onTimeout) {
        this.host = host;
        this.onTimeout = onTimeout;
    }

    int epoch() {
        return group.epoch();
    }

    long emptySinceMillis() {
        return group.emptySinceMillis();
    }

    Collection<ConsumerMemberRecord> members() {
        return byId.values();
    }

    boolean areAllClassic() {
        return classicMembers == byId.size();
    }

    Set<PartitionId> heldByAnyone() {
        return heldByAnyone;
    }

    @Nullable
    ConsumerMemberRecord withId(@Nullable String memberId) {
        return byId.get(memberId);
    }

    /** By instance id, if there is one. */
    @Nullable
    ConsumerMemberRecord find(String memberId, @Nullable String instanceId) {
        return byId.get(instanceId == null ? memberId : idsByInstance.get(instanceId));
    }

    void replay(byte type, FieldReader key, byte @Nullable [] value) {
        if (type == CONSUMER_GROUP) {
            group = ConsumerGroupRecords.readGroup(requireNonNull(value));
            return;
        }
        String memberId = key.string();
        ConsumerMemberRecord old = byId.remove(memberId);
        if (old != null) {
            idsByInstance.remove(old.subscription().instanceId());
            classicMembers -= old.isClassic() ? 1 : 0;
            old.held().keySet().forEach(heldByAnyone::remove);
        }
        if (value == null) {
            Timeouts ended = timeouts.remove(memberId);
            if (ended != null) {
                ended.session().cancel();
                ended.revocation().cancel();
            }
            return;
        }
        ConsumerMemberRecord member = ConsumerGroupRecords.readMember(memberId, value);
        byId.put(memberId, member);
        classicMembers += member.isClassic() ? 1 : 0;
        if (member.subscription().instanceId() != null) {
            idsByInstance.put(member.subscription().instanceId(), memberId);
        }
        heldByAnyone.addAll(member.held().keySet());
        if (old == null) {
            Supplier<GroupResult> expire = () -> onTimeout.apply(memberId);
            timeouts.put(memberId, new Timeouts(new SlidingTimeout(host, expire), new SlidingTimeout(host, expire)));
            renewSession(memberId);
        }
        if (old == null || !old.revoking().equals(member.revoking())) {
            restartRevocation(member);
        }
    }

    void renewSession(String memberId) {
        MemberSubscription.Classic classic =
                requireNonNull(byId.get(memberId)).subscription().classic();
        long timeoutMillis = classic != null
                ? classic.sessionTimeoutMillis()
                : host.limits().settingsOf(host.groupId()).get(GroupSettings.SESSION_TIMEOUT_MS);
        requireNonNull(timeouts.get(memberId)).session().expireIn(timeoutMillis);
    }

    /** A classic member learns what it must give up only when it joins again, so it has as long for that. */
    void awaitRejoin(ConsumerMemberRecord member) {
        SlidingTimeout revocation =
                requireNonNull(timeouts.get(member.memberId())).revocation();
        if (!revocation.isRunning()) {
            revocation.expireIn(member.subscription().rebalanceTimeoutMillis());
        }
    }

    void restartRevocation(ConsumerMemberRecord member) {
        SlidingTimeout revocation =
                requireNonNull(timeouts.get(member.memberId())).revocation();
        if (member.revoking().isEmpty()) {
            revocation.cancel();
        } else {
            revocation.expireIn(member.subscription().rebalanceTimeoutMillis());
        }
    }
}
