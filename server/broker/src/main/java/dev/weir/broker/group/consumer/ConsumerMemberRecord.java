package dev.weir.broker.group.consumer;

import dev.weir.broker.group.MemberProgress;
import dev.weir.broker.group.MemberRoster;
import dev.weir.log.PartitionId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A member of a consumer group, and its way towards its target. */
record ConsumerMemberRecord(String memberId, MemberSubscription subscription, MemberProgress<PartitionId> progress)
        implements MemberRoster.Member {
    static ConsumerMemberRecord newcomer(String memberId, MemberSubscription subscription) {
        return new ConsumerMemberRecord(memberId, subscription, MemberProgress.towards(Set.of()));
    }

    boolean isClassic() {
        return subscription.classic() != null;
    }

    @Override
    public @Nullable String instanceId() {
        return subscription.instanceId();
    }

    @Override
    public int rebalanceTimeoutMillis() {
        return subscription.rebalanceTimeoutMillis();
    }

    int epoch() {
        return progress.epoch();
    }

    Set<PartitionId> target() {
        return progress.target();
    }

    ConsumerMemberRecord withSubscription(MemberSubscription next) {
        return new ConsumerMemberRecord(memberId, next, progress);
    }

    ConsumerMemberRecord withProgress(MemberProgress<PartitionId> next) {
        return new ConsumerMemberRecord(memberId, subscription, next);
    }

    ConsumerMemberRecord withTarget(Set<PartitionId> next) {
        return withProgress(progress.withTarget(next));
    }

    ConsumerMemberRecord succeededBy(String successorId, int groupEpoch) {
        return new ConsumerMemberRecord(successorId, subscription, progress.inheritedAt(groupEpoch));
    }
}
