package dev.weir.settings;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A checked value for every setting of one catalog. */
public final class Settings {
    record Given(Object value, SettingSource source) {}

    private final SettingCatalog catalog;
    private final Map<Setting<?>, Given> given;

    Settings(SettingCatalog catalog, Map<Setting<?>, Given> given) {
        this.catalog = catalog;
        this.given = Map.copyOf(given);
    }

    public SettingCatalog catalog() {
        return catalog;
    }

    @SuppressWarnings("unchecked") // A value is stored only under the setting whose type parsed it.
    public <T> T get(Setting<T> setting) {
        Given entry = lookUp(setting);
        return entry == null ? setting.defaultValue() : (T) entry.value();
    }

    /** The value in its canonical spelling, which parses back to the same value. */
    public <T> String text(Setting<T> setting) {
        return setting.type().format(get(setting));
    }

    public SettingSource source(Setting<?> setting) {
        Given entry = lookUp(setting);
        return entry == null ? SettingSource.DEFAULT : entry.source();
    }

    /** Whether the value was given, even if it equals the default. */
    public boolean isSet(Setting<?> setting) {
        return lookUp(setting) != null;
    }

    /** The values that were given, by name and as text, in the catalog's order. */
    public Map<String, String> overrides() {
        Map<String, String> overrides = new LinkedHashMap<>();
        for (Setting<?> setting : catalog.settings()) {
            if (isSet(setting)) {
                overrides.put(setting.name(), text(setting));
            }
        }
        return Collections.unmodifiableMap(overrides);
    }

    /**
     * A copy with one value changed.
     *
     * @throws SettingsException if the value is out of range
     */
    public <T> Settings with(Setting<T> setting, T value) {
        var assignment = new SettingAssignment(setting.name(), setting.type().format(value), new SettingSource("code"));
        return with(assignment);
    }

    /**
     * A copy in which the assignment wins.
     *
     * @throws SettingsException if its key is unknown or its value is bad
     */
    public Settings with(SettingAssignment assignment) {
        Map<Setting<?>, Given> changed = new HashMap<>(given);
        changed.putAll(catalog.parse(List.of(assignment)).given);
        return new Settings(catalog, changed);
    }

    /** For a value that is wrong only beside the others. The problem names where it was given. */
    public SettingsException refusal(Setting<?> blamed, String detail) {
        return new SettingsException(List.of(new SettingProblem(blamed.name(), source(blamed), detail)));
    }

    private @Nullable Given lookUp(Setting<?> setting) {
        if (!catalog.declares(setting)) {
            throw new IllegalArgumentException(setting.name() + " belongs to another catalog");
        }
        return given.get(setting);
    }
}
