package dev.weir.settings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The settings that one kind of thing has: a node, say, or a topic. */
public final class SettingCatalog {
    private final Map<String, Setting<?>> byName = new LinkedHashMap<>();

    private SettingCatalog(List<? extends Setting<?>> settings) {
        for (Setting<?> setting : settings) {
            if (byName.put(setting.name(), setting) != null) {
                throw new IllegalArgumentException(setting.name() + " is declared twice");
            }
        }
    }

    public static SettingCatalog of(Setting<?>... settings) {
        return of(List.of(settings));
    }

    public static SettingCatalog of(List<? extends Setting<?>> settings) {
        return new SettingCatalog(settings);
    }

    /** In the order of declaration. */
    public List<Setting<?>> settings() {
        return List.copyOf(byName.values());
    }

    public Optional<Setting<?>> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Settings defaults() {
        return new Settings(this, Map.of());
    }

    /**
     * A later assignment overrides an earlier one, but both must be valid.
     *
     * @throws SettingsException with every unknown key and bad value
     */
    public Settings parse(List<SettingAssignment> assignments) {
        Map<Setting<?>, Settings.Given> given = new HashMap<>();
        List<SettingProblem> problems = new ArrayList<>();
        for (SettingAssignment assignment : assignments) {
            Setting<?> setting = byName.get(assignment.key());
            if (setting == null) {
                problems.add(unknownKey(assignment));
                continue;
            }
            Optional<?> value = setting.type().parse(assignment.text().strip());
            if (value.isPresent()) {
                given.put(setting, new Settings.Given(value.get(), assignment.source()));
            } else {
                problems.add(badValue(assignment, setting));
            }
        }
        if (!problems.isEmpty()) {
            throw new SettingsException(problems);
        }
        return new Settings(this, given);
    }

    boolean declares(Setting<?> setting) {
        return setting.equals(byName.get(setting.name()));
    }

    private SettingProblem unknownKey(SettingAssignment assignment) {
        String hint = Spelling.suggestion(assignment.key(), byName.keySet());
        return new SettingProblem(
                assignment.key(), assignment.source(), "unknown setting " + quote(assignment.key()) + hint);
    }

    private static SettingProblem badValue(SettingAssignment assignment, Setting<?> setting) {
        String detail = setting.name() + " cannot be " + quote(assignment.text()) + "; expected "
                + setting.type().expectation();
        return new SettingProblem(assignment.key(), assignment.source(), detail);
    }

    /** Keeps a problem to one short line, whatever was written. */
    private static String quote(String text) {
        int limit = 100;
        String shown = text.length() > limit ? text.substring(0, limit) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cc}", "?") + "'";
    }
}
