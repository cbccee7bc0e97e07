package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.source.LogPosition;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Topics' retention, and the sizes that it needs. They change seldom, so they are asked for once a minute. */
final class TopicLimits {
    private static final long FRESH_NANOS = Duration.ofMinutes(1).toNanos();

    private final Admin admin;
    private final Map<String, Policy> policies = new HashMap<>();
    private final Map<TopicPartition, Double> bytesPerOffset = new HashMap<>();
    private long askedNanos;

    /** A negative limit is not set, or may not be read. */
    record Policy(Uuid topicId, boolean compacts, long maxAgeMillis, long maxBytes) {}

    TopicLimits(Admin admin) {
        this.admin = admin;
    }

    Policy policyOf(TopicPartition partition) {
        return requireNonNull(policies.get(partition.topic()));
    }

    /** How many offsets the limit on size keeps, or null. */
    @Nullable
    Double capacityOf(TopicPartition partition) {
        Double size = bytesPerOffset.get(partition);
        long maxBytes = policyOf(partition).maxBytes();
        return size == null || maxBytes < 0 ? null : maxBytes / size;
    }

    void refreshFor(Map<TopicPartition, LogPosition> logs, long nowNanos) {
        if (policies.isEmpty() || nowNanos - askedNanos >= FRESH_NANOS) {
            policies.clear();
            bytesPerOffset.clear();
            askedNanos = nowNanos;
        }
        Map<ConfigResource, Uuid> missing = new HashMap<>();
        logs.forEach((partition, log) -> {
            Policy known = policies.get(partition.topic());
            if (known == null || !known.topicId().equals(log.topicId())) {
                missing.put(new ConfigResource(ConfigResource.Type.TOPIC, partition.topic()), log.topicId());
            }
        });
        if (missing.isEmpty()) {
            return;
        }
        admin.describeConfigs(missing.keySet())
                .values()
                .forEach((topic, call) -> policies.put(
                        topic.name(),
                        policyOf(
                                requireNonNull(missing.get(topic)),
                                AdminResult.of(call).value())));
        if (policies.values().stream().anyMatch(policy -> policy.maxBytes() >= 0)) {
            fetchSizes(logs);
        }
    }

    private static Policy policyOf(Uuid topicId, @Nullable Config config) {
        BiFunction<String, String, String> setting = (name, otherwise) -> {
            ConfigEntry entry = config == null ? null : config.get(name);
            return entry == null || entry.value() == null ? otherwise : entry.value();
        };
        String cleanup = setting.apply(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE);
        boolean deletes = cleanup.contains(TopicConfig.CLEANUP_POLICY_DELETE);
        return new Policy(
                topicId,
                cleanup.contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                deletes ? limitOf(setting.apply(TopicConfig.RETENTION_MS_CONFIG, "")) : -1,
                deletes ? limitOf(setting.apply(TopicConfig.RETENTION_BYTES_CONFIG, "")) : -1);
    }

    private static long limitOf(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException none) {
            return -1;
        }
    }

    private void fetchSizes(Map<TopicPartition, LogPosition> logs) {
        Collection<Node> nodes = AdminResult.of(admin.describeCluster().nodes()).value();
        if (nodes == null) {
            return;
        }
        for (var call : admin.describeLogDirs(nodes.stream().map(Node::id).toList())
                .descriptions()
                .values()) {
            Map<String, LogDirDescription> directories =
                    requireNonNullElse(AdminResult.of(call).value(), Map.of());
            directories
                    .values()
                    .forEach(directory -> directory.replicaInfos().forEach((partition, replica) -> {
                        LogPosition log = logs.get(partition);
                        if (log != null && log.endOffset() > log.startOffset() && replica.size() > 0) {
                            double each = (double) replica.size() / (log.endOffset() - log.startOffset());
                            bytesPerOffset.merge(partition, each, Math::max);
                        }
                    }));
        }
    }
}
