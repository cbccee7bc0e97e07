package dev.weir.connectors.file;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The most that a scanner may hold for one message, and the field that says so, if it can be raised. */
public record SizeLimit(long bytes, @Nullable String field) {
    public IOException exceededBy(String subject) {
        return new IOException(
                subject + " is longer than " + bytes + " bytes" + (field == null ? "" : "; raise " + field));
    }
}
