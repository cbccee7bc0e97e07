package dev.weir.channel;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What can be asked. A call's name on the wire is its own in lower case. */
public enum ChannelCall {
    LAG,
    TIER_SIZES,
    HIDDEN_READERS,
    CLUSTER_STATUS,
    CHANGE_CLUSTER,
    PLAN_REBALANCE,
    PLAN_RECOVERY,
    RECOVER;

    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Such a call is never sent again once it may have arrived. */
    boolean changesCluster() {
        return this == CHANGE_CLUSTER || this == RECOVER;
    }

    public record NoFields() {}

    public record OfTopic(String topic) {}

    /** Has only the partitions that the node leads. */
    public record TierSizes(List<PartitionSizes> partitions) {}

    public record PartitionSizes(int partition, long localBytes, long remoteBytes, long uploadBacklogBytes) {}

    public record RecordRanges(String topic, List<Range> ranges) {}

    /** The offsets [start, end). */
    public record Range(int partition, long start, long end) {}

    /** Whether a group that the caller may not see has yet to read some of the ranges. Null if that cannot be told now. */
    public record HiddenReaders(@Nullable Boolean unread) {}

    public record ClusterChange(String change, String argument) {}

    public record RebalanceMoves(List<PartitionMove> moves) {}

    public record PartitionMove(
            String topic, int partition, List<Integer> from, List<Integer> to, long sizeBytes, long bytesPerSecond) {}

    public record LostNodes(List<Integer> lost) {}

    public record ChosenRecovery(List<Integer> lost, String plan) {}
}
