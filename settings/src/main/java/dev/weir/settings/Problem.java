package dev.weir.settings;

/**
 * Why one assignment was refused.
 *
 * @param detail names the key and says what to write instead
 */
public record Problem(String key, Source source, String detail) {
    public String message() {
        return source.description() + ": " + detail;
    }
}
