package dev.weir.broker.group;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.log.PartitionId;
import dev.weir.log.time.LaneTime;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides which offsets and groups are no longer worth keeping, by the rules of KIP-211 and KIP-496. */
record OffsetExpiry(Catalog catalog, GroupLimits limits) {
    private static final long MIN_SWEEP_INTERVAL_MILLIS = 100;
    private static final long MAX_SWEEP_INTERVAL_MILLIS = 600_000;

    long sweepIntervalMillis() {
        return Math.max(
                MIN_SWEEP_INTERVAL_MILLIS, Math.min(MAX_SWEEP_INTERVAL_MILLIS, limits.offsetRetentionMillis() / 10));
    }

    GroupResult removeDeletedTopics(Group group) {
        return group.offsetOperations()
                .remove(
                        group.offsets()
                                .partitionsWhere((partition, offset) -> catalog.topic(partition.topic()) == null),
                        unused -> {});
    }

    GroupResult removeExpired(Group group, LaneTime time) {
        if (!group.members().commitsOffsets()) {
            return GroupResult.NONE;
        } else if (group.isWritingMembership()) {
            // The next sweep will know who reads what.
            return GroupResult.NONE;
        }
        GroupMembers members = group.members();
        boolean empty = members.isEmpty();
        Optional<Set<String>> subscribed = empty ? Optional.of(Set.of()) : members.subscribedTopics();
        long emptySinceMillis = empty ? members.emptySinceMillis() : 0;
        List<PartitionId> expired = group.offsets().partitionsWhere((partition, offset) -> {
            Topic topic = catalog.topic(partition.topic());
            if (topic == null) {
                return true;
            }
            boolean mayBeInUse = subscribed.isEmpty()
                    || subscribed.get().contains(topic.name())
                    || group.pending().contains(partition);
            return !mayBeInUse
                    && isOld(offset, emptySinceMillis, time)
                    && !group.isWriting(OffsetRecords.offsetKey(group.groupId(), partition));
        });
        boolean nothingLeft = empty
                && !members.expectsMembers()
                && group.pending().isEmpty()
                && group.inFlight.isEmpty()
                && expired.size() == group.offsets().size();
        return nothingLeft
                ? group.offsetOperations().removeGroup(unused -> {})
                : group.offsetOperations().remove(expired, unused -> {});
    }

    private boolean isOld(CommittedOffset offset, long emptySinceMillis, LaneTime time) {
        long committedMillis = time.agingSince(offset.committedAtMillis());
        if (offset.retentionMillis() != CommittedOffset.DEFAULT_RETENTION) {
            return time.nowMillis() - committedMillis >= offset.retentionMillis();
        }
        return time.nowMillis() - Math.max(committedMillis, time.agingSince(emptySinceMillis))
                >= limits.offsetRetentionMillis();
    }
}
