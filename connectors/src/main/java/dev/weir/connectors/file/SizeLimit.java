package dev.weir.connectors.file;

import java.io.IOException;

/** The most that a scanner may hold for one message, and the field that says so. */
record SizeLimit(long bytes, String field) {
    IOException exceededBy(String subject) {
        return new IOException(subject + " is longer than " + bytes + " bytes; raise " + field);
    }
}
