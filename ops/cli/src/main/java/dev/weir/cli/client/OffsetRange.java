package dev.weir.cli.client;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** The offsets [start, end) that a partition holds. */
public record OffsetRange(TopicPartition partition, long start, long end) {
    /** One for each partition, in the order given. */
    public static List<OffsetRange> of(
            ClusterClients cluster, List<TopicPartition> partitions, IsolationLevel isolation) {
        // Both only grow, so reading the start first keeps it at or below the end.
        Map<TopicPartition, Long> starts = cluster.offsets(partitions, OffsetSpec.earliest(), isolation);
        Map<TopicPartition, Long> ends = cluster.offsets(partitions, OffsetSpec.latest(), isolation);
        return partitions.stream()
                .map(partition -> new OffsetRange(
                        partition, requireNonNull(starts.get(partition)), requireNonNull(ends.get(partition))))
                .toList();
    }

    long clamp(long offset) {
        return Math.max(start, Math.min(end, offset));
    }
}
