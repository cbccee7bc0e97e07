package dev.weir.log.batch;

import java.io.Closeable;
import java.io.IOException;

/** Steps through the offsets and timestamps of a stored batch's records. It starts before the first. */
interface TimeCursor extends Closeable {
    /** There must be another record. */
    void skipNext() throws IOException;

    /** Moves over so many records, and leaves the two deltas unknown until the next {@link #skipNext}. */
    void skipUnread(int records) throws IOException;

    int offsetDelta();

    long timestampDelta();
}
