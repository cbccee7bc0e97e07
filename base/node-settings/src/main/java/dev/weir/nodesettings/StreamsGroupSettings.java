package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.list;
import static dev.weir.settings.ValueType.longInteger;
import static dev.weir.settings.ValueType.oneOf;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.util.List;

/** Those of a group's {@link GroupSettings} that bear on {@code group.protocol=streams}. */
public record StreamsGroupSettings(Settings group) {
    public static final String ASSIGNOR = "sticky";

    private static final Setting<Integer> SESSION_TIMEOUT_MS = Setting.of(
            "streams.session.timeout.ms", integer(1000, 1_800_000), 45_000, "How soon a silent member is removed.");
    private static final Setting<Integer> HEARTBEAT_INTERVAL_MS = Setting.of(
            "streams.heartbeat.interval.ms",
            integer(50, 60_000),
            5000,
            "How often the members of a settled group speak.");
    private static final Setting<Integer> NUM_STANDBY_REPLICAS = Setting.of(
            "streams.num.standby.replicas",
            integer(0, 10),
            0,
            "How many other instances keep a copy of each task's state.");
    private static final Setting<Integer> INITIAL_REBALANCE_DELAY_MS = Setting.of(
            "streams.initial.rebalance.delay.ms",
            integer(0),
            0,
            "How long an empty group waits for more members before it assigns tasks.");
    private static final Setting<List<String>> RACK_AWARE_ASSIGNMENT_TAGS = Setting.of(
            "streams.rack.aware.assignment.tags",
            list(string()),
            List.of(),
            "The client tags in which the copies of a task should differ.");
    private static final Setting<Integer> TASK_OFFSET_INTERVAL_MS = Setting.of(
            "streams.task.offset.interval.ms",
            integer(50),
            60_000,
            "How often the members report how far their state has come.");
    private static final Setting<Long> ACCEPTABLE_RECOVERY_LAG = Setting.of(
            "streams.acceptable.recovery.lag",
            longInteger(0),
            10_000L,
            "Passed on to the members. It bears only on warm-up tasks, of which there are none.");
    private static final String ASSIGNS_AT_ONCE =
            "No effect: tasks are assigned within the heartbeat that calls for it.";

    static final List<Setting<?>> ALL = List.of(
            ACCEPTABLE_RECOVERY_LAG,
            Setting.of("streams.assignment.interval.ms", integer(0), 0, ASSIGNS_AT_ONCE),
            Setting.of("streams.assignor.name", oneOf(ASSIGNOR), ASSIGNOR, "How tasks are shared out."),
            Setting.of("streams.assignor.offload.enable", bool(), false, ASSIGNS_AT_ONCE),
            HEARTBEAT_INTERVAL_MS,
            INITIAL_REBALANCE_DELAY_MS,
            NUM_STANDBY_REPLICAS,
            Setting.of(
                    "streams.num.warmup.replicas",
                    integer(0),
                    0,
                    "No effect: the sticky assignor makes no warm-up tasks."),
            RACK_AWARE_ASSIGNMENT_TAGS,
            SESSION_TIMEOUT_MS,
            TASK_OFFSET_INTERVAL_MS);

    public int sessionTimeoutMillis() {
        return group.get(SESSION_TIMEOUT_MS);
    }

    public int heartbeatIntervalMillis() {
        return group.get(HEARTBEAT_INTERVAL_MS);
    }

    public int standbyReplicas() {
        return group.get(NUM_STANDBY_REPLICAS);
    }

    public int initialRebalanceDelayMillis() {
        return group.get(INITIAL_REBALANCE_DELAY_MS);
    }

    public List<String> rackAwareTags() {
        return group.get(RACK_AWARE_ASSIGNMENT_TAGS);
    }

    public int taskOffsetIntervalMillis() {
        return group.get(TASK_OFFSET_INTERVAL_MS);
    }

    public long acceptableRecoveryLag() {
        return group.get(ACCEPTABLE_RECOVERY_LAG);
    }

    /** What the settings' types do not check. */
    List<SettingProblem> problems(SettingSource source) {
        return heartbeatIntervalMillis() < sessionTimeoutMillis()
                ? List.of()
                : List.of(new SettingProblem(
                        HEARTBEAT_INTERVAL_MS.name(),
                        source,
                        HEARTBEAT_INTERVAL_MS + " must be below " + SESSION_TIMEOUT_MS));
    }
}
