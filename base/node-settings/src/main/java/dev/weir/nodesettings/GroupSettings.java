package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.integer;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingCatalog;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the config APIs can set for one group, with Kafka's names. Those declared here bear on {@code group.protocol=consumer}. */
public final class GroupSettings {
    public static final Setting<Integer> SESSION_TIMEOUT_MS = Setting.of(
            "consumer.session.timeout.ms", integer(1000, 1_800_000), 45_000, "How soon a silent member is removed.");
    public static final Setting<Integer> HEARTBEAT_INTERVAL_MS = Setting.of(
            "consumer.heartbeat.interval.ms",
            integer(50, 60_000),
            5000,
            "How often the members of a settled group speak.");

    public static final SettingCatalog CATALOG = SettingCatalog.of(Stream.of(
                    List.<Setting<?>>of(HEARTBEAT_INTERVAL_MS, SESSION_TIMEOUT_MS),
                    ShareGroupSettings.ALL,
                    StreamsGroupSettings.ALL)
            .flatMap(List::stream)
            .toList());

    private static final SettingSource GROUP = new SettingSource("group");

    private GroupSettings() {}

    /** Throws {@link SettingsException} with every problem. */
    public static Settings parse(Map<String, String> overrides) {
        Settings settings = CATALOG.parse(SettingAssignment.all(overrides, GROUP));
        List<SettingProblem> problems = ShareGroupSettings.problemsOf(settings, GROUP);
        problems.addAll(new StreamsGroupSettings(settings).problems(GROUP));
        if (settings.get(HEARTBEAT_INTERVAL_MS) >= settings.get(SESSION_TIMEOUT_MS)) {
            String detail = HEARTBEAT_INTERVAL_MS + " must be below " + SESSION_TIMEOUT_MS;
            problems.add(new SettingProblem(HEARTBEAT_INTERVAL_MS.name(), GROUP, detail));
        }
        if (!problems.isEmpty()) {
            throw new SettingsException(problems);
        }
        return settings;
    }
}
