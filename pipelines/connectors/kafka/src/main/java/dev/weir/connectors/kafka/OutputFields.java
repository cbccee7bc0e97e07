package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;

/** The config of the Kafka output in one dialect. */
final class OutputFields {
    /** The producer makes its own batches, so without a policy it is handed whatever is waiting. */
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.withoutWaiting(4096, 4 << 20);

    private final KafkaDialect dialect;
    private final FieldList fields = new FieldList();
    private final ConnectionFields connection;
    private final Field<Interpolation> topic;
    private final Field<Optional<Interpolation>> key;
    private final Field<String> partitioner;
    private final Field<Optional<Interpolation>> partition;
    private final Field<Optional<Interpolation>> timestampMillis;
    private final Field<Optional<Interpolation>> timestampSeconds;
    private final Field<Optional<MetadataFilter>> metadata;
    private final Field<Optional<Map<String, String>>> staticHeaders;
    private final Field<Optional<Mapping>> tracingMap;
    private final Field<Optional<Mapping>> tombstone;
    private final Field<Boolean> hashesKeys = Field.withDefault(
            "keys", Type.bool(), "false", "Whether records that have a key go where `murmur2_hash` puts them.");
    private final Field<Optional<Config>> uniformBytes;
    private final Field<Integer> maxInFlight;
    private final Field<String> compression;
    private final Field<Boolean> idempotent;
    private final Field<Long> maxBytes;
    private final Field<Duration> timeout;
    private final Field<Boolean> exactlyOnce;
    private final Field<Optional<String>> transactionalId;
    private final Field<Duration> transactionTimeout;

    OutputFields(KafkaDialect dialect) {
        this.dialect = dialect;
        Type<Interpolation> text = Type.interpolation();
        topic = fields.add(Field.required("topic", text, "The topic."));
        key = fields.optional(true, "key", text, "The key. An empty one is none.");
        partitioner = fields.add(
                "partitioner",
                dialect.choose(
                        Type.choice("fnv1a_hash", "murmur2_hash", "random", "round_robin", "manual"),
                        Type.choice("murmur2_hash", "round_robin", "least_backup", "uniform_bytes", "manual")),
                dialect.choose("fnv1a_hash", "murmur2_hash"),
                "How records are given partitions. Only the hashes keep a key in one, and `uniform_bytes` with `keys`.");
        uniformBytes = fields.optional(
                dialect != KafkaDialect.KAFKA,
                "uniform_bytes_options",
                Type.block(hashesKeys, Field.tuning("bytes"), Field.tuning("adaptive")),
                "For the `uniform_bytes` partitioner.");
        partition = fields.optional(true, "partition", text, "The partition, for the `manual` partitioner.");
        timestampMillis = fields.optional(true, "timestamp_ms", text, "The timestamp; the time of writing otherwise.");
        timestampSeconds = fields.optional(true, "timestamp", text, "The same, in seconds.");
        metadata = fields.add(
                "metadata",
                dialect.choose(MetadataFilter.EXCLUDING.convert(Optional::of), MetadataFilter.INCLUDING),
                "{}",
                "Which metadata becomes headers: by default " + dialect.choose("all.", "none."));
        staticHeaders = fields.optional(
                dialect == KafkaDialect.KAFKA,
                "static_headers",
                Type.mapOf(Type.string()),
                "Headers for every record.");
        maxInFlight = fields.add(
                OutputPolicy.maxInFlightField(dialect.choose(64, dialect == KafkaDialect.REDPANDA ? 256 : 10)));
        fields.add(BatchPolicy.FIELD);
        compression = fields.add(
                "compression",
                Type.choice("none", "snappy", "lz4", "gzip", "zstd"),
                dialect.choose("none", "snappy"),
                "The codec.");
        idempotent = fields.add(
                "idempotent_write", Type.bool(), "true", "If false, order is kept by sending one request at a time.");
        maxBytes = fields.add(
                dialect.choose("max_msg_bytes", "max_message_bytes"),
                Type.size(),
                dialect.choose("1000000", "1MiB"),
                "The largest record.");
        timeout = fields.add(
                "timeout",
                Type.duration(),
                dialect.choose("5s", "10s"),
                "How long to wait for metadata, and inside `fallback` or `drop_on` for a write.");
        exactlyOnce = fields.add(
                "exactly_once",
                Type.bool(),
                "false",
                "Write in [transactions](../../guides/pipelines.md#exactly-once) that also commit the Kafka input's offsets.");
        transactionalId = fields.optional(
                true,
                "transactional_id",
                Type.string(),
                "For `exactly_once`, and unique to each instance. By default from the input's group and `instance_id`, or random.");
        transactionTimeout = fields.add(
                "transaction_timeout",
                Type.duration(),
                "1m",
                "For `exactly_once`: when the broker aborts a transaction that is still open.");
        connection = new ConnectionFields(dialect, fields);
        tracingMap = fields.optional(
                true,
                "inject_tracing_map",
                Type.mapping(),
                "Changes each message before it is sent. Weir has no tracer, so `this` is an empty object.");
        tombstone = fields.optional(
                true,
                "tombstone",
                Type.mapping(),
                "A query. If it is true the record has a null value, which deletes its key from a compacted topic. A tombstone that was read from Kafka stays one until a processor sets its content.");
        fields.tuning("rack_id");
        if (dialect == KafkaDialect.KAFKA) {
            fields.add(
                    "ack_replicas", Type.bool(), "true", "Writes wait for all in-sync replicas, whatever this says.");
            fields.tuning("retry_as_batch", "max_retries", "backoff");
            fields.add(Field.unsupported("custom_topic_creation", "Create the topic first."));
        } else {
            fields.add("acks", Type.choice("all", "leader", "none"), "all", "Writes wait for all, whatever this says.");
            fields.tuning("max_buffered_records", "max_buffered_bytes", "broker_write_max_bytes", "record_retries");
            fields.tuning("max_in_flight_requests", "record_delivery_timeout");
            fields.add(Field.unsupportedUnless("allow_auto_topic_creation", "true", "Turn it off at the broker."));
        }
    }

    Component component() {
        Type<Config> checked = fields.block().convert(config -> {
            FieldList.require(
                    config.get(partitioner).equals("manual") == config.isSet(partition),
                    "partition and 'partitioner: manual' need each other");
            FieldList.require(
                    config.get(exactlyOnce) || !(config.isSet(transactionalId) || config.isSet(transactionTimeout)),
                    "transactional_id and transaction_timeout need 'exactly_once: true'");
            FieldList.require(
                    !config.get(exactlyOnce) || config.get(idempotent), "exactly_once needs idempotent_write");
            return config;
        });
        return Component.output(dialect.componentName(), "Writes to a Kafka-protocol cluster.", checked, this::create);
    }

    private Output create(Config config, Context context) throws IOException {
        RecordTemplate template = new RecordTemplate(
                config.get(topic),
                config.get(key),
                config.get(partition),
                config.get(timestampMillis),
                config.get(timestampSeconds),
                config.get(metadata),
                FieldList.find(config, staticHeaders).orElse(Map.of()),
                config.get(tracingMap),
                config.get(tombstone));
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        OutputPolicy policy = OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(maxInFlight))
                .withBatching(batching.isNone() ? WHATEVER_IS_WAITING : batching);
        if (!config.get(exactlyOnce)) {
            return new KafkaOutput(
                    properties(config, context, context.failuresAreHandled()),
                    template,
                    policy,
                    context.failuresAreHandled());
        }
        Map<String, Object> properties = properties(config, context, false);
        properties.put("transaction.timeout.ms", FieldList.millis(config.get(transactionTimeout)));
        config.get(transactionalId).ifPresent(id -> properties.put("transactional.id", id));
        ExactlyOnce link = ExactlyOnce.of(context);
        link.addOutput(properties);
        return new TransactionalOutput(
                link, template, (Integer) requireNonNull(properties.get("max.request.size")), policy);
    }

    private Map<String, Object> properties(Config config, Context context, boolean mayExpire) throws IOException {
        Map<String, Object> properties = connection.properties(config, context);
        int largest = (int) Math.min(config.get(maxBytes), 1 << 30);
        int timeoutMillis = Math.min(FieldList.millis(config.get(timeout)), Integer.MAX_VALUE - 1);
        properties.put("acks", "all");
        properties.put("enable.idempotence", config.get(idempotent));
        properties.put("max.in.flight.requests.per.connection", config.get(idempotent) ? 5 : 1);
        properties.put("compression.type", config.get(compression));
        properties.put("max.request.size", largest);
        properties.put("batch.size", Math.min(largest, 128 << 10));
        properties.put("buffer.memory", Math.max(2L * largest, Math.min(context.byteBudget(), 32L << 20)));
        properties.put("linger.ms", 1);
        properties.put("max.block.ms", timeoutMillis);
        // A batch that expires lets later ones pass it, so it may expire only where its records have elsewhere to go.
        properties.put("delivery.timeout.ms", mayExpire ? timeoutMillis + 1 : Integer.MAX_VALUE);
        if (mayExpire) {
            properties.put("request.timeout.ms", timeoutMillis);
        }
        switch (config.get(partitioner)) {
            case "fnv1a_hash" -> properties.put("partitioner.class", Fnv1aPartitioner.class);
            case "round_robin" -> properties.put("partitioner.class", RoundRobinPartitioner.class);
            case "murmur2_hash", "manual" -> properties.put("partitioner.ignore.keys", false);
            case "uniform_bytes" ->
                properties.put(
                        "partitioner.ignore.keys",
                        FieldList.find(config, uniformBytes)
                                .filter(options -> options.get(hashesKeys))
                                .isEmpty());
            default -> properties.put("partitioner.ignore.keys", true);
        }
        return properties;
    }
}
