package dev.weir.connectors.file;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The most that a scanner may hold for one message, and the field that says so, if it can be raised. */
public record SizeLimit(long bytes, @Nullable String field) {
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    public byte[] readAll(InputStream in, String subject) throws IOException {
        byte[] all = in.readNBytes((int) Math.min(bytes, LARGEST_ARRAY));
        if (in.read() >= 0) {
            throw exceededBy(subject);
        }
        return all;
    }

    public IOException exceededBy(String subject) {
        return new IOException(
                subject + " is longer than " + bytes + " bytes" + (field == null ? "" : "; raise " + field));
    }
}
