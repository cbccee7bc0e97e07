package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The input's fields about its consumer group, and about where to start. */
final class GroupFields {
    /** Where a partition without a usable commit starts. */
    enum Start {
        EARLIEST,
        LATEST,
        NOWHERE
    }

    private final KafkaDialect dialect;
    private final Field<String> name;
    private final Field<String> instanceId;
    private final Field<Duration> commitPeriod;
    private final Field<Boolean> fromOldest;
    private final Field<Optional<String>> startOffset;
    private final Field<Optional<String>> offsetReset;
    private final Field<Duration> session;
    private final Field<Duration> heartbeat;
    private final Field<Duration> rebalance;
    private final @Nullable Field<Config> nested;

    GroupFields(KafkaDialect dialect, FieldList fields) {
        this.dialect = dialect;
        boolean franz = dialect != KafkaDialect.KAFKA;
        name = fields.add(
                "consumer_group", Type.string(), "", "The group to commit for. Without one nothing is committed.");
        instanceId = fields.add("instance_id", Type.string(), "", "Makes this a static member of the group.");
        commitPeriod = fields.add("commit_period", Type.duration(), dialect.choose("1s", "5s"), "How often to commit.");
        fromOldest = fields.add("start_from_oldest", Type.bool(), "true", "Where to start with no committed offset.");
        startOffset = fields.optional(
                franz, "start_offset", Type.choice("earliest", "latest", "committed"), "The same; `committed` fails.");
        offsetReset = fields.optional(
                franz, "auto_offset_reset", Type.choice("earliest", "latest", "none"), "The same; `none` fails.");
        FieldList timing = franz ? fields : new FieldList();
        session = timing.add(
                "session_timeout",
                Type.duration(),
                dialect.choose("10s", "1m"),
                "How soon a silent member is evicted.");
        heartbeat = timing.add("heartbeat_interval", Type.duration(), "3s", "How often a member speaks.");
        rebalance = timing.add(
                "rebalance_timeout",
                Type.duration(),
                dialect.choose("1m", "45s"),
                "How long a rebalance waits for a member. Revoked partitions get two thirds of it to drain.");
        nested = franz ? null : fields.add("group", timing.block(), "{}", "The timing of group membership.");
    }

    boolean commits(Config config) {
        return !config.get(name).isEmpty();
    }

    Duration commitPeriod(Config config) {
        return config.get(commitPeriod);
    }

    Duration drainTime(Config config) {
        return timing(config).get(rebalance).multipliedBy(2).dividedBy(3);
    }

    void check(Config config) {
        FieldList.require(
                timing(config).get(heartbeat).compareTo(timing(config).get(session)) < 0,
                "heartbeat_interval must be shorter than session_timeout");
    }

    Start start(Config config) {
        return switch (FieldList.find(config, startOffset)
                .or(() -> FieldList.find(config, offsetReset))
                .orElse(config.get(fromOldest) ? "earliest" : "latest")) {
            case "earliest" -> Start.EARLIEST;
            case "latest" -> Start.LATEST;
            default -> Start.NOWHERE;
        };
    }

    void addTo(Map<String, Object> properties, Config config) {
        // The client would pass over deleted records without a word, so StartingPoints moves it instead.
        properties.put("auto.offset.reset", "none");
        properties.put("enable.auto.commit", false);
        if (commits(config)) {
            properties.put("group.id", config.get(name));
            properties.put("group.protocol", "classic");
            properties.put("session.timeout.ms", FieldList.millis(timing(config).get(session)));
            properties.put(
                    "heartbeat.interval.ms", FieldList.millis(timing(config).get(heartbeat)));
            properties.put(
                    "max.poll.interval.ms", FieldList.millis(timing(config).get(rebalance)));
            // Each dialect's own assignor, so that Weir and Benthos can share a group during a migration.
            properties.put(
                    "partition.assignment.strategy",
                    "org.apache.kafka.clients.consumer."
                            + dialect.choose("RangeAssignor", "CooperativeStickyAssignor"));
            if (!config.get(instanceId).isEmpty()) {
                properties.put("group.instance.id", config.get(instanceId));
            }
        }
    }

    private Config timing(Config config) {
        return nested == null ? config : config.get(nested);
    }
}
