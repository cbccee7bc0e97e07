package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.choice;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.longInteger;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingCatalog;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import dev.weir.settings.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The settings of a node. Their names and meanings are a promise to users. */
public final class NodeSettings {
    private static final int MIB = 1 << 20;
    private static final int GIB = 1 << 30;
    private static final long DAY_MILLIS = 86_400_000L;

    public static final Setting<Integer> SHARDS = Setting.of(
            "shards", integer(0, 1024), 0, "How many threads serve clients and partitions. 0 means one for each core.");
    public static final Setting<Optional<String>> RACK =
            Setting.optional("rack", string(), "The rack or zone that this node reports to clients.");

    public static final Setting<Boolean> AUTO_CREATE_TOPICS_ENABLED = Setting.of(
                    "auto_create_topics_enabled", bool(), true, "Create a missing topic when a client asks for it.")
            .dynamic();
    public static final Setting<Integer> DEFAULT_TOPIC_PARTITIONS = Setting.of(
                    "default_topic_partitions", integer(1), 1, "Partitions of a topic created without a count.")
            .dynamic();
    public static final Setting<Optional<Integer>> DEFAULT_TOPIC_REPLICATIONS = Setting.optional(
                    "default_topic_replications",
                    integer(1, Short.MAX_VALUE),
                    "Replicas of a topic created without a count. If unset, the number of nodes, up to 3.")
            .dynamic();

    public static final Setting<Boolean> WRITE_CACHING_DEFAULT = Setting.of(
                    "write_caching_default",
                    bool(),
                    false,
                    "Acknowledge records before they are synced to disk, so that a power loss may lose them. "
                            + "A topic's `write.caching` overrides it.")
            .dynamic();
    public static final Setting<Long> LOG_RETENTION_MS = Setting.of(
                    "log_retention_ms",
                    longInteger(-1),
                    7 * DAY_MILLIS,
                    "How long records are kept; -1 means for ever. A topic's `retention.ms` overrides it.")
            .dynamic();
    public static final Setting<Long> LOG_RETENTION_BYTES = Setting.of(
                    "log_retention_bytes",
                    longInteger(-1),
                    -1L,
                    "Bytes kept in each partition; -1 means no limit. A topic's `retention.bytes` overrides it.")
            .dynamic();
    public static final Setting<Long> LOG_RETENTION_CHECK_INTERVAL_MS = Setting.of(
                    "log_retention_check_interval_ms",
                    longInteger(1, DAY_MILLIS),
                    10_000L,
                    "How often retention is applied.")
            .dynamic();
    public static final Setting<Long> LOG_COMPACTION_INTERVAL_MS = Setting.of(
                    "log_compaction_interval_ms",
                    longInteger(1, DAY_MILLIS),
                    5_000L,
                    "How often compacted topics are checked for work.")
            .dynamic();
    public static final Setting<Long> STORAGE_MIN_FREE_BYTES = Setting.of(
                    "storage_min_free_bytes",
                    longInteger(0),
                    128L * MIB,
                    "Appends are refused while the data directory's disk has less free space than this.")
            .dynamic();
    public static final Setting<Long> JOURNAL_CHECKPOINT_BYTES = Setting.of(
                    "journal_checkpoint_bytes",
                    longInteger(4096),
                    256L * MIB,
                    "A lane saves its state in a checkpoint after at most this many bytes of write-ahead log. Writes wait if four times as many pile up. A lower value makes a start quicker, and syncs more frequent.")
            .dynamic();
    public static final Setting<Long> PRODUCER_ID_EXPIRATION_MS = Setting.of(
                    "producer_id_expiration_ms",
                    longInteger(1),
                    DAY_MILLIS,
                    "How long a partition remembers an idempotent producer after its last write.")
            .dynamic();

    public static final Setting<Integer> KAFKA_BATCH_MAX_BYTES = Setting.of(
                    "kafka_batch_max_bytes",
                    integer(1, GIB),
                    1_048_588,
                    "Largest record batch, as sent. A topic's `max.message.bytes` overrides it.")
            .dynamic();
    public static final Setting<Integer> KAFKA_REQUEST_MAX_BYTES = Setting.of(
                    "kafka_request_max_bytes",
                    integer(1024, GIB),
                    100 * MIB,
                    "Largest request; by default also at most an eighth of the heap. A connection that sends a larger one is closed.")
            .dynamic();

    public static final Setting<FetchReadStrategy> FETCH_READ_STRATEGY = Setting.of(
                    "fetch_read_strategy",
                    choice(FetchReadStrategy.class),
                    FetchReadStrategy.NON_POLLING,
                    "How a fetch waits for data: woken by the partitions that change, woken after a pause, "
                            + "or reading again on a timer.")
            .dynamic();
    public static final Setting<Integer> FETCH_READS_DEBOUNCE_TIMEOUT = Setting.of(
                    "fetch_reads_debounce_timeout",
                    integer(1, 60_000),
                    1,
                    "In milliseconds, the pause of `non_polling_with_debounce` and the period of `polling`.")
            .dynamic();
    public static final Setting<Integer> FETCH_MAX_BYTES = Setting.of(
                    "fetch_max_bytes",
                    integer(1024, GIB),
                    55 * MIB,
                    "Most record bytes in one fetch reply. A larger first batch is still sent.")
            .dynamic();
    public static final Setting<Integer> FETCH_SESSION_CACHE_SLOTS = Setting.of(
                    "fetch_session_cache_slots", integer(0), 1000, "Most incremental fetch sessions kept at once.")
            .dynamic();

    public static final Setting<Integer> GROUP_MIN_SESSION_TIMEOUT_MS = Setting.of(
                    "group_min_session_timeout_ms",
                    integer(1),
                    6000,
                    "Shortest session timeout that a group member may ask for.")
            .dynamic();
    public static final Setting<Integer> GROUP_MAX_SESSION_TIMEOUT_MS = Setting.of(
                    "group_max_session_timeout_ms",
                    integer(1),
                    1_800_000,
                    "Longest session timeout that a group member may ask for.")
            .dynamic();
    public static final Setting<Integer> GROUP_INITIAL_REBALANCE_DELAY_MS = Setting.of(
                    "group_initial_rebalance_delay_ms",
                    integer(0),
                    0,
                    "How long an empty group waits for more members before its first rebalance.")
            .dynamic();
    public static final Setting<Long> GROUP_OFFSET_RETENTION_MS = Setting.of(
                    "group_offset_retention_ms",
                    longInteger(1),
                    7 * DAY_MILLIS,
                    "How long committed offsets are kept once their group no longer uses them.")
            .dynamic();

    public static final Setting<Integer> TRANSACTION_MAX_TIMEOUT_MS = Setting.of(
                    "transaction_max_timeout_ms",
                    integer(1),
                    3_600_000,
                    "Longest transaction timeout that a producer may ask for.")
            .dynamic();
    public static final Setting<Long> TRANSACTIONAL_ID_EXPIRATION_MS = Setting.of(
                    "transactional_id_expiration_ms",
                    longInteger(1),
                    7 * DAY_MILLIS,
                    "How long a transactional id is remembered after its last transaction.")
            .dynamic();

    public static final Setting<Integer> LAG_WINDOW_MS = Setting.of(
                    "lag_window_ms",
                    integer(2000, 3_600_000),
                    30_000,
                    "How far back rates look. A group is stalled after twice this without progress, "
                            + "unless it has been seen to commit less often.")
            .dynamic();
    public static final Setting<Boolean> METRICS_PER_PARTITION = Setting.of(
                    "metrics_per_partition",
                    bool(),
                    true,
                    "Whether `/metrics` has series for each partition. Those for topics and groups are always there.")
            .dynamic();

    public static final Setting<LogLevel> LOG_LEVEL = Setting.of(
                    "log_level", choice(LogLevel.class), LogLevel.INFO, "Least severe message that is logged.")
            .dynamic();
    public static final Setting<List<String>> LOG_LEVELS = Setting.of(
                    "log_levels",
                    ValueType.list(string()),
                    List.of(),
                    "Levels that differ from `log_level`, each as `LOGGER=LEVEL`, such as `dev.weir.cluster=debug`. A logger is a Java package or class.")
            .dynamic();

    public static final Setting<LogFormat> LOG_FORMAT = Setting.of(
                    "log_format",
                    choice(LogFormat.class),
                    LogFormat.TEXT,
                    "Log lines of text, or one JSON object a line.")
            .dynamic();

    public static final Setting<Boolean> IGNORE_DYNAMIC_SETTINGS = Setting.of(
            "ignore_dynamic_settings",
            bool(),
            false,
            "Run without the values that were [changed while running](#changing-settings-while-running), in order to undo one that keeps clients out.");

    private static final List<Setting<?>> GENERAL = List.of(
            SHARDS,
            RACK,
            AUTO_CREATE_TOPICS_ENABLED,
            DEFAULT_TOPIC_PARTITIONS,
            DEFAULT_TOPIC_REPLICATIONS,
            WRITE_CACHING_DEFAULT,
            LOG_RETENTION_MS,
            LOG_RETENTION_BYTES,
            LOG_RETENTION_CHECK_INTERVAL_MS,
            LOG_COMPACTION_INTERVAL_MS,
            STORAGE_MIN_FREE_BYTES,
            JOURNAL_CHECKPOINT_BYTES,
            PRODUCER_ID_EXPIRATION_MS,
            KAFKA_BATCH_MAX_BYTES,
            KAFKA_REQUEST_MAX_BYTES,
            FETCH_READ_STRATEGY,
            FETCH_READS_DEBOUNCE_TIMEOUT,
            FETCH_MAX_BYTES,
            FETCH_SESSION_CACHE_SLOTS,
            GROUP_MIN_SESSION_TIMEOUT_MS,
            GROUP_MAX_SESSION_TIMEOUT_MS,
            GROUP_INITIAL_REBALANCE_DELAY_MS,
            GROUP_OFFSET_RETENTION_MS,
            TRANSACTION_MAX_TIMEOUT_MS,
            TRANSACTIONAL_ID_EXPIRATION_MS,
            LAG_WINDOW_MS,
            METRICS_PER_PARTITION,
            LOG_LEVEL,
            LOG_LEVELS,
            LOG_FORMAT,
            IGNORE_DYNAMIC_SETTINGS);

    public static final SettingCatalog CATALOG = SettingCatalog.of(Stream.of(
                    GENERAL,
                    ScrubSettings.ALL,
                    ClusterSettings.ALL,
                    TierSettings.ALL,
                    SecuritySettings.ALL,
                    OidcSettings.ALL,
                    ConsoleSettings.ALL,
                    LimitSettings.ALL)
            .flatMap(List::stream)
            .toList());

    private NodeSettings() {}

    /**
     * Checks each value, and then the values against each other.
     *
     * @throws SettingsException with every problem
     */
    public static Settings parse(List<SettingAssignment> assignments) {
        Settings settings = CATALOG.parse(assignments);
        checkDynamic(settings);
        SecuritySettings.check(settings);
        OidcSettings.check(settings);
        ConsoleSettings.check(settings);
        ClusterSettings.check(settings);
        TierSettings.check(settings);
        return settings;
    }

    /** The checks of {@link #parse} that a change while running can fail. */
    public static void checkDynamic(Settings settings) {
        requireOrdered(settings, GROUP_MIN_SESSION_TIMEOUT_MS, GROUP_MAX_SESSION_TIMEOUT_MS);
        LoggerLevels.check(settings);
    }

    private static void requireOrdered(Settings settings, Setting<Integer> lower, Setting<Integer> upper) {
        if (settings.get(lower) > settings.get(upper)) {
            Setting<Integer> blamed = settings.isSet(lower) ? lower : upper;
            String detail =
                    "%s (%s) is above %s (%s)".formatted(lower, settings.get(lower), upper, settings.get(upper));
            throw settings.refusal(blamed, detail);
        }
    }
}
