package dev.weir.broker.topicconfig;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.decimal;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.list;
import static dev.weir.settings.ValueType.longInteger;
import static dev.weir.settings.ValueType.oneOf;

import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Setting;
import dev.weir.settings.SettingCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The topic settings that Weir acts on, with Kafka's names. */
public final class TopicSettings {
    static final Setting<List<String>> CLEANUP_POLICY = Setting.of(
            "cleanup.policy",
            list(oneOf("compact", "delete")),
            List.of("delete"),
            "With `delete`, retention applies. With `compact`, records need keys, and only the latest of each key is "
                    + "sure to stay. An empty list keeps everything.");
    static final Setting<Double> MIN_CLEANABLE_DIRTY_RATIO = Setting.of(
            "min.cleanable.dirty.ratio",
            decimal(0, 1),
            0.5,
            "Compaction starts when more than this share of the bytes in a partition's closed segments is not yet compacted.");
    static final Setting<Long> MIN_COMPACTION_LAG_MS = Setting.of(
            "min.compaction.lag.ms",
            longInteger(0),
            0L,
            "A record is not compacted until both its append and its timestamp are this old.");
    static final Setting<Long> MAX_COMPACTION_LAG_MS = Setting.of(
            "max.compaction.lag.ms",
            longInteger(1),
            Long.MAX_VALUE,
            "This long after a record was appended, its segment is closed and compacted, whatever the dirty ratio.");
    static final Setting<Long> DELETE_RETENTION_MS = Setting.of(
            "delete.retention.ms",
            longInteger(0),
            86_400_000L,
            "How long tombstones and transaction markers stay after compaction has first passed them.");
    static final Setting<Long> RETENTION_MS = Setting.of(
            "retention.ms",
            longInteger(-1),
            NodeSettings.LOG_RETENTION_MS.defaultValue(),
            "How long records are kept after their append, or their timestamp if that is later; -1 means for ever. The node's `log_retention_ms` sets the default.");
    static final Setting<Long> RETENTION_BYTES = Setting.of(
            "retention.bytes",
            longInteger(Long.MIN_VALUE),
            NodeSettings.LOG_RETENTION_BYTES.defaultValue(),
            "Bytes kept in each partition; negative means no limit. The node's `log_retention_bytes` sets the default.");
    static final Setting<Integer> SEGMENT_BYTES = Setting.of(
            "segment.bytes", integer(1024), 128 << 20, "Size at which a segment file is closed and the next begun.");
    static final Setting<Long> SEGMENT_MS = Setting.of(
            "segment.ms", longInteger(1), 604_800_000L, "Age at which a segment file is closed and the next begun.");
    static final Setting<Integer> MAX_MESSAGE_BYTES = Setting.of(
            "max.message.bytes",
            integer(0),
            NodeSettings.KAFKA_BATCH_MAX_BYTES.defaultValue(),
            "Largest record batch, as sent. The node's `kafka_batch_max_bytes` sets the default.");
    static final Setting<Boolean> WRITE_CACHING = Setting.of(
            "write.caching",
            bool(),
            NodeSettings.WRITE_CACHING_DEFAULT.defaultValue(),
            "Acknowledge records before they are synced to disk, so that a power loss may lose them. "
                    + "The node's `write_caching_default` sets the default.");
    static final Setting<Long> FLUSH_MESSAGES = Setting.of(
            "flush.messages",
            longInteger(1),
            Long.MAX_VALUE,
            "The most records that may be left unsynced. Any value below the default turns `write.caching` off, so that every write is synced.");
    static final Setting<Long> FLUSH_MS = Setting.of(
            "flush.ms",
            longInteger(0),
            Long.MAX_VALUE,
            "The longest that a record may be left unsynced. Any value below the default turns `write.caching` off, so that every write is synced.");
    static final Setting<Integer> MIN_INSYNC_REPLICAS = Setting.of(
            "min.insync.replicas",
            integer(1),
            1,
            "Replicas that must be in sync for a write with `acks=all`, up to the number that the topic has.");
    static final Setting<String> MESSAGE_TIMESTAMP_TYPE = Setting.of(
            "message.timestamp.type",
            oneOf("CreateTime", "LogAppendTime"),
            "CreateTime",
            "Whether a record's timestamp comes from its producer or from the broker.");
    static final Setting<Long> MESSAGE_TIMESTAMP_BEFORE_MAX_MS = Setting.of(
            "message.timestamp.before.max.ms",
            longInteger(0),
            Long.MAX_VALUE,
            "How far a producer's timestamp may lie behind the broker's clock.");
    static final Setting<Long> MESSAGE_TIMESTAMP_AFTER_MAX_MS = Setting.of(
            "message.timestamp.after.max.ms",
            longInteger(0),
            3_600_000L,
            "How far a producer's timestamp may lie ahead of the broker's clock.");

    static final Setting<String> COMPRESSION_TYPE = Setting.of(
            "compression.type",
            oneOf("producer", "uncompressed", "gzip", "snappy", "lz4", "zstd"),
            "producer",
            "The codec that batches are stored in. One that is sent in another is recompressed, at the cost of the broker's CPU.");
    static final Setting<Integer> GZIP_LEVEL = Setting.of(
            "compression.gzip.level", integer(-1, 9), -1, "For batches that are recompressed with gzip; not 0.");
    static final Setting<Integer> LZ4_LEVEL =
            Setting.of("compression.lz4.level", integer(1, 17), 9, "For batches that are recompressed with lz4.");
    static final Setting<Integer> ZSTD_LEVEL = Setting.of(
            "compression.zstd.level", integer(-131_072, 22), 3, "For batches that are recompressed with zstd.");

    static final Setting<Boolean> KEY_SCHEMA_VALIDATION = Setting.of(
            "confluent.key.schema.validation",
            bool(),
            false,
            "Refuse a key that is not null, unless it begins with a schema id that the node's registry has for the subject `TOPIC-key`.");
    static final Setting<Boolean> VALUE_SCHEMA_VALIDATION = Setting.of(
            "confluent.value.schema.validation",
            bool(),
            false,
            "Refuse a value that is not null, unless it begins with a schema id that the node's registry has for the subject `TOPIC-value`.");

    static final List<Setting<?>> EFFECTIVE = List.of(
            CLEANUP_POLICY,
            MIN_CLEANABLE_DIRTY_RATIO,
            MIN_COMPACTION_LAG_MS,
            MAX_COMPACTION_LAG_MS,
            DELETE_RETENTION_MS,
            RETENTION_MS,
            RETENTION_BYTES,
            SEGMENT_BYTES,
            SEGMENT_MS,
            MAX_MESSAGE_BYTES,
            WRITE_CACHING,
            FLUSH_MESSAGES,
            FLUSH_MS,
            MIN_INSYNC_REPLICAS,
            MESSAGE_TIMESTAMP_TYPE,
            MESSAGE_TIMESTAMP_BEFORE_MAX_MS,
            MESSAGE_TIMESTAMP_AFTER_MAX_MS,
            COMPRESSION_TYPE,
            GZIP_LEVEL,
            LZ4_LEVEL,
            ZSTD_LEVEL,
            KEY_SCHEMA_VALIDATION,
            VALUE_SCHEMA_VALIDATION,
            TierTopicSettings.ENABLE,
            TierTopicSettings.LOCAL_RETENTION_MS,
            TierTopicSettings.LOCAL_RETENTION_BYTES,
            TierTopicSettings.COPY_DISABLE,
            TierTopicSettings.DELETE_ON_DISABLE);

    /** Every topic setting of Kafka 4.4, and the few that Weir adds, by name. */
    public static final SettingCatalog CATALOG =
            SettingCatalog.of(Stream.of(EFFECTIVE, InertTopicSettings.ALL, FixedTopicSettings.ALL)
                    .<Setting<?>>flatMap(List::stream)
                    .sorted(Comparator.comparing(Setting::name))
                    .toList());

    private TopicSettings() {}
}
