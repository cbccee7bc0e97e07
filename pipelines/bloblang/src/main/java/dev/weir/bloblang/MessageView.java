package dev.weir.bloblang;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What Bloblang reads of a message. Nothing that these methods return is changed. */
public interface MessageView {
    byte[] bytes();

    /**
     * The content as a value. It is asked for only when needed, so parse it lazily with {@link Json#parse}.
     *
     * @throws BloblangException if the content is not JSON
     */
    @Nullable
    Object structured();

    Map<String, Object> metadata();

    /** Why processing failed, or null if the message is not flagged. */
    @Nullable
    String error();

    /** The {@code name}, {@code label} and {@code path} of the processor that flagged it, if they are known. */
    default Map<String, String> errorSource() {
        return Map.of();
    }

    /** A message with no metadata and no error. */
    static MessageView of(byte[] content) {
        return of(content, Map.of());
    }

    /** A message with no error. */
    static MessageView of(byte[] content, Map<String, Object> metadata) {
        return new RawMessage(content, metadata);
    }
}
