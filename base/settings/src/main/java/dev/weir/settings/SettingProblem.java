package dev.weir.settings;

/**
 * Why one assignment was refused.
 *
 * @param detail names the key and says what to write instead
 */
public record SettingProblem(String key, SettingSource source, String detail) {
    public String message() {
        return source.description() + ": " + detail;
    }
}
