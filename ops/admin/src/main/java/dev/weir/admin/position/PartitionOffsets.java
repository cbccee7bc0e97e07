package dev.weir.admin.position;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.ClusterSession;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** The offsets [start, end) that a partition holds. */
public record PartitionOffsets(TopicPartition partition, long start, long end) {
    /** One for each partition, in the order given. */
    public static List<PartitionOffsets> of(
            ClusterSession cluster, List<TopicPartition> partitions, IsolationLevel isolation) {
        // Both only grow, so reading the start first keeps it at or below the end.
        Map<TopicPartition, Long> starts = lookUp(cluster, partitions, OffsetSpec.earliest(), isolation);
        Map<TopicPartition, Long> ends = lookUp(cluster, partitions, OffsetSpec.latest(), isolation);
        return partitions.stream()
                .map(partition -> {
                    long start = requireNonNull(starts.get(partition));
                    return new PartitionOffsets(partition, start, Math.max(start, requireNonNull(ends.get(partition))));
                })
                .toList();
    }

    /** The offset that each partition gives for the spec, or -1 where it has none. */
    public static Map<TopicPartition, Long> lookUp(
            ClusterSession cluster, List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        find(cluster, partitions, spec, isolation)
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    static Map<TopicPartition, ListOffsetsResult.ListOffsetsResultInfo> find(
            ClusterSession cluster, List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(partition, spec));
        return request.isEmpty()
                ? Map.of()
                : ClusterSession.await(cluster.admin()
                        .listOffsets(request, new ListOffsetsOptions(isolation))
                        .all());
    }

    public static long lengthOf(Collection<PartitionOffsets> spans) {
        return spans.stream().mapToLong(span -> span.end - span.start).sum();
    }

    public long clamp(long offset) {
        return Math.max(start, Math.min(end, offset));
    }

    /** Without what lies before the offset. */
    public PartitionOffsets from(long offset) {
        return new PartitionOffsets(partition, clamp(offset), end);
    }
}
