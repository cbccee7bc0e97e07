package dev.weir.console.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.http.HttpRefusal;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A cluster, as one login reaches it. Calls block, and throw Kafka's exceptions or a {@link HttpRefusal}. */
public record ClusterSession(Admin admin, Map<String, Object> config) {
    /** For what a page can do without. */
    public static final int BRIEF_MILLIS = 3000;

    public static <T> T await(Future<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException failure ? failure : new KafkaException(e.getCause());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    public TopicDescription describe(String topic) {
        try {
            return requireNonNull(
                    await(admin.describeTopics(List.of(topic)).allTopicNames()).get(topic));
        } catch (UnknownTopicOrPartitionException | InvalidTopicException e) {
            throw new HttpRefusal(404, "Topic '" + topic + "' does not exist");
        }
    }

    /** One for each partition, in the order given. */
    public List<PartitionOffsets> spans(List<TopicPartition> partitions, IsolationLevel isolation) {
        // Both only grow, so reading the start first keeps it at or below the end.
        Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest(), isolation);
        Map<TopicPartition, Long> ends = offsets(partitions, OffsetSpec.latest(), isolation);
        return partitions.stream()
                .map(partition -> {
                    long start = requireNonNull(starts.get(partition));
                    return new PartitionOffsets(partition, start, Math.max(start, requireNonNull(ends.get(partition))));
                })
                .toList();
    }

    /** -1 where a partition has none. */
    Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        if (!partitions.isEmpty()) {
            Map<TopicPartition, OffsetSpec> request = new HashMap<>();
            partitions.forEach(partition -> request.put(partition, spec));
            await(admin.listOffsets(request, new ListOffsetsOptions(isolation)).all())
                    .forEach((partition, found) -> offsets.put(partition, found.offset()));
        }
        return offsets;
    }

    /** By node, leaving out those that do not answer. */
    public Map<Integer, Collection<LogDirDescription>> logDirs() {
        List<Integer> nodes =
                await(admin.describeCluster(new DescribeClusterOptions().timeoutMs(BRIEF_MILLIS))
                                .nodes())
                        .stream()
                        .map(Node::id)
                        .toList();
        Map<Integer, Collection<LogDirDescription>> found = new HashMap<>();
        admin.describeLogDirs(nodes, new DescribeLogDirsOptions().timeoutMs(BRIEF_MILLIS))
                .descriptions()
                .forEach((node, answer) -> {
                    try {
                        found.put(node, await(answer).values());
                    } catch (TimeoutException down) {
                        // What only this node holds then has no size.
                    }
                });
        return found;
    }

    /** The bytes of each partition's largest replica. */
    public Map<TopicPartition, Long> sizes() {
        Map<TopicPartition, Long> sizes = new HashMap<>();
        logDirs().values().stream()
                .flatMap(Collection::stream)
                .forEach(directory -> directory
                        .replicaInfos()
                        .forEach((partition, replica) -> sizes.merge(partition, replica.size(), Math::max)));
        return sizes;
    }

    public RecordMetadata produce(ProducerRecord<byte[], byte[]> record) {
        int requestMillis = (int) config.getOrDefault(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        Map<String, Object> settings = new HashMap<>(config);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, requestMillis);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 2 * requestMillis);
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            return await(producer.send(record));
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Not the config, which may hold a password. */
    @Override
    public String toString() {
        return String.valueOf(config.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
    }
}
