package dev.weir.pipeline.api;

/**
 * The key of a value that travels with a message and with everything derived from it, unseen by mappings and outputs'
 * headers. An input that answers requests attaches the place for the response, for an output to find. Keys are compared
 * by identity.
 */
public final class Attachment<T> {
    private final Class<T> type;

    private Attachment(Class<T> type) {
        this.type = type;
    }

    public static <T> Attachment<T> of(Class<T> type) {
        return new Attachment<>(type);
    }

    T cast(Object value) {
        return type.cast(value);
    }
}
