package dev.weir.settings;

/**
 * Where a value came from.
 *
 * @param description words that a user can follow back, such as "weir.yaml:3" or "--set"
 */
public record Source(String description) {
    public static final Source DEFAULT = new Source("default");
}
