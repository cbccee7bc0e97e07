package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The config of the Kafka input in one dialect. */
final class InputFields {
    /** What the input needs beside its client's properties. */
    record Reading(
            KafkaDialect dialect,
            TopicSelection selection,
            boolean commits,
            GroupFields.Start start,
            boolean multiHeader,
            Duration commitPeriod,
            Duration drainTime,
            Duration discoveryPeriod) {
        /** For a request between two polls. Two of them must end well within the rebalance timeout, or the member would evict itself. */
        Duration waitBetweenPolls(Duration wanted) {
            return Collections.min(List.of(wanted, drainTime.dividedBy(3)));
        }
    }

    private static final int DEFAULT_LIMIT = 1024;
    /** One fetch is out per broker, so a partition that resumes waits this long for a fetch of idle ones to return. */
    private static final int LONGEST_IDLE_FETCH_MILLIS = 250;

    private final KafkaDialect dialect;
    private final FieldList fields = new FieldList();
    private final ConnectionFields connection;
    private final GroupFields group;
    private final Field<List<String>> topics;
    private final Field<Optional<Boolean>> regexpTopics;
    private final Field<Optional<List<String>>> included;
    private final Field<Optional<List<String>>> excluded;
    private final Field<String> isolation;
    private final Field<String> rack;
    private final Field<Boolean> multiHeader;

    private final Field<Optional<Long>> fetchMaxBytes;
    private final Field<Optional<Long>> fetchPartitionBytes;
    private final Field<Optional<Long>> fetchMinBytes;
    private final Field<Optional<Duration>> fetchMaxWait;
    private final Field<Optional<Integer>> maxBatchCount;
    private final Field<Optional<Long>> maxBatchBytes;
    private final Field<Optional<Boolean>> lockstep;
    private final Field<Optional<Config>> unordered;
    private final Field<Boolean> enabled = Field.withDefault("enabled", Type.bool(), "false", "Order by key only.");
    private final Field<Integer> limit = Field.withDefault(
            "checkpoint_limit",
            Type.integer(1),
            "" + DEFAULT_LIMIT,
            "How many records of a partition may be unacknowledged. It widens to what the output's batches need.");

    InputFields(KafkaDialect dialect) {
        this.dialect = dialect;
        boolean franz = dialect != KafkaDialect.KAFKA;
        boolean redpanda = dialect == KafkaDialect.REDPANDA;
        Type<List<String>> strings = Type.listOf(Type.string());
        topics = fields.add(
                "topics",
                strings,
                "[]",
                "Topics, or partitions: `a:0`, `a:0-7`, or `a:0:100` with an offset; -1 is the end and -2 the start.");
        regexpTopics = fields.optional(franz, "regexp_topics", Type.bool(), "Read `topics` as regular expressions.");
        included = fields.optional(franz, "regexp_topics_include", strings, "Read the topics that match one of these.");
        excluded = fields.optional(franz, "regexp_topics_exclude", strings, "Leave out those that match one of these.");
        group = new GroupFields(dialect, fields);
        if (!redpanda) {
            fields.add(limit);
            fields.add(BatchPolicy.FIELD);
        }
        maxBatchCount = fields.optional(
                redpanda,
                "max_batch_count",
                Type.integer(0),
                "Pass on a partition's waiting records in batches of at most this many.");
        maxBatchBytes = fields.optional(redpanda, "max_yield_batch_bytes", Type.size(), "The same, in bytes.");
        lockstep = fields.optional(
                redpanda, "lockstep", Type.bool(), "Allow a partition one batch in flight, until it is acknowledged.");
        unordered = fields.optional(
                redpanda,
                "unordered_processing",
                Type.block(enabled, limit, BatchPolicy.FIELD),
                "Behave as `kafka_franz`.");
        isolation = fields.add(
                "transaction_isolation_level",
                Type.choice("read_uncommitted", "read_committed"),
                "read_committed",
                "Whether to read only what transactions have committed.");
        multiHeader = fields.add("multi_header", Type.bool(), "false", "Give each header as a list of its values.");
        fields.add(InputPolicy.AUTO_REPLAY_NACKS);
        rack = fields.add("rack_id", Type.string(), "", "The client's rack, for fetching from a near replica.");
        fetchMaxBytes = fields.optional(
                franz,
                "fetch_max_bytes",
                Type.size(),
                "The size of a fetch; at most a quarter of `pipeline.max_bytes`.");
        fetchPartitionBytes =
                fields.optional(franz, "fetch_max_partition_bytes", Type.size(), "One partition's part of it; 1MiB.");
        fetchMinBytes = fields.optional(franz, "fetch_min_bytes", Type.size(), "How much a fetch waits for; 1 byte.");
        fetchMaxWait = fields.optional(
                franz,
                "fetch_max_wait",
                Type.duration(),
                "How long it waits; at most 250ms without `fetch_min_bytes`.");
        connection = new ConnectionFields(dialect, fields);
        fields.tuning("extract_tracing_map", "new_root_span_with_link", "timely_nacks_maximum_wait");
        if (franz) {
            fields.tuning("topic_lag_refresh_period", "partition_buffer_bytes", "group_balancers", "preferring_lag");
            fields.tuning("reconnect_on_unknown_topic_or_partition");
            fields.add(Field.unsupported("rate_limit", "Use the rate_limit processor."));
        } else {
            fields.tuning("max_processing_period", "fetch_buffer_cap");
        }
    }

    Component component() {
        Type<Config> checked = fields.block().convert(config -> {
            FieldList.require(
                    selection(config).partitions().isEmpty() || !group.commits(config) || dialect == KafkaDialect.KAFKA,
                    "explicit partitions cannot be combined with consumer_group");
            group.check(config);
            return config;
        });
        String doc =
                "Reads from a Kafka-protocol cluster. Sets the metadata `kafka_key`, `kafka_topic`, `kafka_partition`,"
                        + " `kafka_offset`, `kafka_lag`, `kafka_timestamp_unix`, `kafka_timestamp_ms`, `kafka_timestamp_unix_ms`"
                        + " and `kafka_tombstone_message`, and one entry for each header.";
        return Component.input(dialect.componentName(), doc, checked, this::create);
    }

    private Input create(Config config, Context context) throws IOException {
        Map<String, Object> properties = connection.properties(config, context);
        group.addTo(properties, config);
        long minBytes = FieldList.find(config, fetchMinBytes).orElse(1L);
        int waitMillis = FieldList.millis(FieldList.find(config, fetchMaxWait).orElse(Duration.ofSeconds(5)));
        long maxBytes = Math.min(FieldList.find(config, fetchMaxBytes).orElse(50L << 20), context.byteBudget() / 4);
        properties.put("fetch.max.bytes", toInt(maxBytes));
        properties.put("fetch.min.bytes", toInt(minBytes));
        properties.put(
                "fetch.max.wait.ms", minBytes > 1 ? waitMillis : Math.min(waitMillis, LONGEST_IDLE_FETCH_MILLIS));
        properties.put(
                "max.partition.fetch.bytes",
                toInt(FieldList.find(config, fetchPartitionBytes).orElse(1L << 20)));
        properties.put("max.poll.records", 2048);
        properties.put("allow.auto.create.topics", false);
        properties.put("isolation.level", config.get(isolation));
        properties.put("client.rack", config.get(rack));
        Reading reading = new Reading(
                dialect,
                selection(config),
                group.commits(config),
                group.start(config),
                config.get(multiHeader),
                group.commitPeriod(config),
                group.drainTime(config),
                connection.metadataMaxAge(config));
        Optional<Map<String, Object>> producer = ExactlyOnce.of(context).addInput(properties, reading);
        return new KafkaInput(
                properties,
                producer,
                reading,
                policy(config).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS)),
                context);
    }

    private TopicSelection selection(Config config) {
        List<String> include = FieldList.find(config, included).orElse(List.of());
        List<String> exclude = FieldList.find(config, excluded).orElse(List.of());
        FieldList.require(
                include.isEmpty() || config.get(topics).isEmpty(), "set topics or regexp_topics_include, not both");
        if (!include.isEmpty() || FieldList.find(config, regexpTopics).orElse(false)) {
            return TopicSelection.matching(include.isEmpty() ? config.get(topics) : include, exclude);
        }
        FieldList.require(exclude.isEmpty(), "regexp_topics_exclude needs regexp_topics_include");
        return TopicSelection.named(config.get(topics), group.start(config));
    }

    private InputPolicy policy(Config config) {
        Optional<Config> windowed = dialect == KafkaDialect.REDPANDA
                ? config.get(unordered).filter(block -> block.get(enabled))
                : Optional.of(config);
        InputPolicy policy = windowed.map(block -> InputPolicy.DEFAULT
                        .withCheckpoints(block.get(limit))
                        .withBatching(block.get(BatchPolicy.FIELD)))
                .orElse(InputPolicy.DEFAULT.withCheckpoints(DEFAULT_LIMIT).withDefaultOrdering(Ordering.PARTITION))
                .withStoredWindows();
        boolean inLockstep = FieldList.find(config, lockstep).orElse(false);
        int count = FieldList.find(config, maxBatchCount).orElse(0);
        long bytes = FieldList.find(config, maxBatchBytes).orElse(0L);
        if ((inLockstep || count > 0 || bytes > 0) && policy.batching().isNone()) {
            policy = policy.withBatching(BatchPolicy.withoutWaiting(count, bytes));
        }
        return policy.withLockstep(inLockstep);
    }

    private static int toInt(long bytes) {
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }
}
