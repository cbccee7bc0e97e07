package dev.weir.log.batch;

import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * The timestamps of one batch without gaps, as runs of equal ones: for each run its step from the last, and its length. A busy
 * producer's batch spans a few milliseconds, and so takes a few bytes. For one thread, which uses it again and again.
 */
public final class TimeRuns {
    static final int MOST_BYTES = 32 * 1024;

    private static final int MOST_RUN_BYTES = 10 + 5;

    private final ByteBuffer runs = ByteBuffer.allocate(MOST_BYTES);
    private long writtenDelta;
    private long openDelta;
    private int openLength;
    private boolean overflowed;

    void clear() {
        runs.clear();
        writtenDelta = 0;
        openLength = 0;
        overflowed = false;
    }

    void add(long timestampDelta) {
        if (timestampDelta != openDelta) {
            closeRun();
            openDelta = timestampDelta;
        }
        openLength++;
    }

    private void closeRun() {
        overflowed |= runs.remaining() < MOST_RUN_BYTES;
        if (openLength > 0 && !overflowed) {
            // The step may wrap around, and adding it wraps back.
            ByteUtils.writeVarlong(openDelta - writtenDelta, runs);
            ByteUtils.writeUnsignedVarint(openLength, runs);
            writtenDelta = openDelta;
        }
        openLength = 0;
    }

    /** What was added, or null if that was too much. Good until the next {@link #clear}. */
    @Nullable
    ByteBuffer encoded() {
        closeRun();
        return overflowed ? null : runs.slice(0, runs.position());
    }

    /** The encoding of so many records with one timestamp. */
    static ByteBuffer oneRun(int length) {
        ByteBuffer run = ByteBuffer.allocate(MOST_RUN_BYTES);
        ByteUtils.writeVarlong(0, run);
        ByteUtils.writeUnsignedVarint(length, run);
        return run;
    }

    /** Reads what {@link #encoded} gave, from the start of the buffer. */
    static final class Cursor implements TimeCursor {
        private final ByteBuffer runs;
        private int offsetDelta = -1;
        private long timestampDelta;
        private int leftInRun;

        Cursor(ByteBuffer runs) {
            this.runs = runs.rewind();
        }

        @Override
        public void skipNext() {
            skipUnread(1);
        }

        @Override
        public void skipUnread(int records) {
            offsetDelta += records;
            leftInRun -= records;
            while (leftInRun < 0) {
                timestampDelta += ByteUtils.readVarlong(runs);
                leftInRun += ByteUtils.readUnsignedVarint(runs);
            }
        }

        @Override
        public int offsetDelta() {
            return offsetDelta;
        }

        @Override
        public long timestampDelta() {
            return timestampDelta;
        }

        @Override
        public void close() {}
    }
}
