package dev.weir.settings;

/**
 * Where a value came from.
 *
 * @param description words that a user can follow back, such as "weir.yaml:3" or "--set"
 */
public record SettingSource(String description) {
    public static final SettingSource DEFAULT = new SettingSource("default");
}
