package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.integer;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.ValueType;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Those of the {@link GroupSettings} that bear on share groups. */
public final class ShareGroupSettings {
    /** No partition has more of its records locked for one group. */
    public static final int MOST_RECORD_LOCKS = 10_000;

    public static final Setting<Integer> SESSION_TIMEOUT_MS = Setting.of(
            "share.session.timeout.ms", integer(1000, 1_800_000), 45_000, "How soon a silent member is removed.");
    public static final Setting<Integer> HEARTBEAT_INTERVAL_MS =
            Setting.of("share.heartbeat.interval.ms", integer(50, 60_000), 5000, "How often the members speak.");
    public static final Setting<Integer> RECORD_LOCK_DURATION_MS = Setting.of(
            "share.record.lock.duration.ms",
            integer(1000, 3_600_000),
            30_000,
            "How long a consumer has to acknowledge a record.");
    public static final Setting<Integer> DELIVERY_COUNT_LIMIT = Setting.of(
            "share.delivery.count.limit", integer(2, 25), 5, "How often a record is delivered before it is given up.");
    public static final Setting<Integer> PARTITION_MAX_RECORD_LOCKS = Setting.of(
            "share.partition.max.record.locks",
            integer(100, MOST_RECORD_LOCKS),
            2000,
            "How many records of a partition may be locked at once.");
    public static final Setting<String> AUTO_OFFSET_RESET = Setting.of(
            "share.auto.offset.reset",
            ValueType.string(),
            "latest",
            "Where the group begins in a topic: earliest, latest or by_duration:PT1H.");
    public static final Setting<String> ISOLATION_LEVEL = Setting.of(
            "share.isolation.level",
            ValueType.oneOf("read_uncommitted", "read_committed"),
            "read_uncommitted",
            "Whether only committed records are delivered.");
    public static final Setting<Boolean> RENEW_ACKNOWLEDGE_ENABLE = Setting.of(
            "share.renew.acknowledge.enable", ValueType.bool(), true, "Whether a consumer may renew a lock.");

    static final List<Setting<?>> ALL = List.of(
            AUTO_OFFSET_RESET,
            DELIVERY_COUNT_LIMIT,
            HEARTBEAT_INTERVAL_MS,
            ISOLATION_LEVEL,
            PARTITION_MAX_RECORD_LOCKS,
            RECORD_LOCK_DURATION_MS,
            RENEW_ACKNOWLEDGE_ENABLE,
            SESSION_TIMEOUT_MS);

    private static final String BY_DURATION = "by_duration:";
    private static final long LATEST = -1;
    private static final long EARLIEST = -2;

    private ShareGroupSettings() {}

    /** Where the group begins, as the timestamp of a ListOffsets request. Empty if the setting is not understood. */
    public static OptionalLong resetTimestamp(Settings settings, long nowMillis) {
        String strategy = settings.get(AUTO_OFFSET_RESET);
        if (!strategy.startsWith(BY_DURATION)) {
            return switch (strategy) {
                case "latest" -> OptionalLong.of(LATEST);
                case "earliest" -> OptionalLong.of(EARLIEST);
                default -> OptionalLong.empty();
            };
        }
        try {
            long millis =
                    Duration.parse(strategy.substring(BY_DURATION.length())).toMillis();
            return millis < 0 ? OptionalLong.empty() : OptionalLong.of(Math.max(0, nowMillis - millis));
        } catch (DateTimeParseException | ArithmeticException notADuration) {
            return OptionalLong.empty();
        }
    }

    /** What the settings' types do not check. */
    static List<SettingProblem> problemsOf(Settings settings, SettingSource source) {
        List<SettingProblem> problems = new ArrayList<>();
        if (settings.get(HEARTBEAT_INTERVAL_MS) >= settings.get(SESSION_TIMEOUT_MS)) {
            problems.add(new SettingProblem(
                    HEARTBEAT_INTERVAL_MS.name(),
                    source,
                    HEARTBEAT_INTERVAL_MS + " must be below " + SESSION_TIMEOUT_MS));
        }
        if (resetTimestamp(settings, 0).isEmpty()) {
            problems.add(new SettingProblem(
                    AUTO_OFFSET_RESET.name(),
                    source,
                    AUTO_OFFSET_RESET
                            + " must be earliest, latest, or by_duration: and an ISO 8601 duration such as PT1H"));
        }
        return problems;
    }
}
