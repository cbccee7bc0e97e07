package dev.weir.admin.position;

import static java.util.Objects.requireNonNull;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** The offsets [start, end) that a partition holds. */
public record PartitionOffsets(TopicPartition partition, long start, long end) {
    private static final long FIRST_DOUBT_MILLIS = 250;
    private static final long LONGEST_DOUBT_MILLIS = 2000;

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
        if (request.isEmpty()) {
            return Map.of();
        }
        return awaitWhileTopicsExist(
                cluster,
                partitions,
                cluster.admin()
                        .listOffsets(request, new ListOffsetsOptions(isolation))
                        .all());
    }

    /** Kafka's client remembers leaders, and goes on asking that of a deleted topic until its time is up. */
    private static <T> T awaitWhileTopicsExist(
            ClusterSession cluster, List<TopicPartition> partitions, KafkaFuture<T> call) {
        Set<String> topics = partitions.stream().map(TopicPartition::topic).collect(Collectors.toSet());
        for (long millis = FIRST_DOUBT_MILLIS;
                !ClusterSession.endsWithin(call, millis);
                millis = Math.min(2 * millis, LONGEST_DOUBT_MILLIS)) {
            var described = cluster.admin().describeTopics(topics, new DescribeTopicsOptions().timeoutMs((int) millis));
            ClusterSession.awaitEach(described.topicNameValues(), (name, topic) -> {})
                    .forEach((name, failure) -> {
                        if (failure instanceof UnknownTopicOrPartitionException) {
                            throw TopicAdmin.noSuchTopic(name);
                        }
                    });
        }
        return ClusterSession.await(call);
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
