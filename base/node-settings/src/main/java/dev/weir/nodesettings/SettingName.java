package dev.weir.nodesettings;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import dev.weir.settings.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A name by which the config APIs know a node setting: its own, or Kafka's.
 *
 * @param unit what 1 under this name comes to under the setting's own
 */
public record SettingName(String name, Setting<?> setting, long unit) {
    public static final List<SettingName> KAFKA = List.of(
            kafka("auto.create.topics.enable", NodeSettings.AUTO_CREATE_TOPICS_ENABLED),
            kafka("broker.rack", NodeSettings.RACK),
            kafka("connections.max.idle.ms", LimitSettings.KAFKA_CONNECTION_IDLE_MS),
            kafka("default.replication.factor", NodeSettings.DEFAULT_TOPIC_REPLICATIONS),
            kafka("fetch.max.bytes", NodeSettings.FETCH_MAX_BYTES),
            kafka("group.initial.rebalance.delay.ms", NodeSettings.GROUP_INITIAL_REBALANCE_DELAY_MS),
            kafka("group.max.session.timeout.ms", NodeSettings.GROUP_MAX_SESSION_TIMEOUT_MS),
            kafka("group.max.size", LimitSettings.GROUP_MAX_SIZE),
            kafka("group.min.session.timeout.ms", NodeSettings.GROUP_MIN_SESSION_TIMEOUT_MS),
            kafka("log.cleaner.backoff.ms", NodeSettings.LOG_COMPACTION_INTERVAL_MS),
            kafka("log.retention.bytes", NodeSettings.LOG_RETENTION_BYTES),
            kafka("follower.replication.throttled.rate", ClusterSettings.RAFT_COPY_BYTES_PER_SECOND),
            kafka("log.retention.check.interval.ms", NodeSettings.LOG_RETENTION_CHECK_INTERVAL_MS),
            kafka("log.retention.ms", NodeSettings.LOG_RETENTION_MS),
            kafka("max.connections", LimitSettings.KAFKA_CONNECTIONS_MAX),
            kafka("max.connections.per.ip", LimitSettings.KAFKA_CONNECTIONS_MAX_PER_IP),
            kafka("max.incremental.fetch.session.cache.slots", NodeSettings.FETCH_SESSION_CACHE_SLOTS),
            kafka("message.max.bytes", NodeSettings.KAFKA_BATCH_MAX_BYTES),
            kafka("num.partitions", NodeSettings.DEFAULT_TOPIC_PARTITIONS),
            kafka("producer.id.expiration.ms", NodeSettings.PRODUCER_ID_EXPIRATION_MS),
            kafka("socket.request.max.bytes", NodeSettings.KAFKA_REQUEST_MAX_BYTES),
            kafka("transaction.max.timeout.ms", NodeSettings.TRANSACTION_MAX_TIMEOUT_MS),
            kafka("transactional.id.expiration.ms", NodeSettings.TRANSACTIONAL_ID_EXPIRATION_MS),
            new SettingName("offsets.retention.minutes", NodeSettings.GROUP_OFFSET_RETENTION_MS, 60_000));

    private static final Map<String, SettingName> BY_NAME = Stream.concat(
                    NodeSettings.CATALOG.settings().stream()
                            .map(setting -> new SettingName(setting.name(), setting, 1)),
                    KAFKA.stream())
            .collect(Collectors.toUnmodifiableMap(SettingName::name, named -> named));

    private static SettingName kafka(String name, Setting<?> setting) {
        return new SettingName(name, setting, 1);
    }

    public static Optional<SettingName> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /** For a name that {@link #find} does not know. */
    public static String unknown(String name) {
        // By spelling alone, log.retention.hours is nearest to log.retention.bytes.
        String inMillis = name.replaceFirst("(?<=[._])(hours|minutes)$", "ms");
        return "unknown setting '" + name + "'"
                + (BY_NAME.containsKey(inMillis)
                        ? "; give it in milliseconds, as '" + inMillis + "'"
                        : Spelling.suggestion(name, new TreeSet<>(BY_NAME.keySet())));
    }

    /** The settings with this one changed. Throws {@link SettingsException}, which speaks of this name. */
    public Settings assign(Settings settings, String text, SettingSource source) {
        try {
            String own = unit == 1 ? text : Long.toString(Math.multiplyExact(Long.parseLong(text.strip()), unit));
            return settings.with(new SettingAssignment(setting.name(), own, source));
        } catch (SettingsException | NumberFormatException | ArithmeticException bad) {
            String detail = name + " cannot be '" + text + "'; expected "
                    + setting.type().expectation();
            throw new SettingsException(List.of(new SettingProblem(name, source, detail)));
        }
    }

    /** The setting's value, in this name's unit. */
    public String textIn(Settings settings) {
        String own = settings.text(setting);
        return unit == 1 ? own : Long.toString(Long.parseLong(own) / unit);
    }
}
