package dev.weir.lag.monitor;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Two running counts over the latest window. While neither changes, two samples stand for any length of time. The samples
 * are rows of one array: as objects, those of thousands of tracks would lengthen every garbage collection.
 */
final class OffsetSamples {
    /** Over less time than this, one batch would look like a flood. */
    static final long SHORTEST_SPAN_NANOS = 1_000_000_000L;

    private static final int COLUMNS = 3;

    /** The kept samples, oldest first, and after them the latest. */
    private long[] rows = new long[3 * COLUMNS];

    private int latest = 1;

    OffsetSamples(long nanos, long written) {
        set(0, nanos, written, 0);
        copy(0, latest);
    }

    long written() {
        return written(latest);
    }

    long latestNanos() {
        return nanos(latest);
    }

    void advance(long nanos, long written, long newlyRead, SamplingPolicy sampling) {
        set(latest, nanos, written, read(latest) + newlyRead);
        int last = latest - 1;
        if (nanos - nanos(last) >= sampling.spacingNanos()) {
            if (last > 0 && areLevel(latest, last - 1)) {
                copy(latest, last);
            } else {
                keepLatest();
            }
        }
        while (latest > 1 && nanos - nanos(1) >= sampling.windowNanos()) {
            System.arraycopy(rows, COLUMNS, rows, 0, latest * COLUMNS);
            latest--;
        }
    }

    private void keepLatest() {
        if (rows.length == (latest + 1) * COLUMNS) {
            rows = Arrays.copyOf(rows, 2 * rows.length);
        }
        copy(latest, latest + 1);
        latest++;
    }

    /** From the newest sample that is a window old, however much older it is, or else from the first. */
    @Nullable
    OffsetTrend trend(long windowNanos) {
        long spanNanos = nanos(latest) - nanos(0);
        if (spanNanos < SHORTEST_SPAN_NANOS) {
            return null;
        }
        if (latest > 1 && areLevel(0, 1)) {
            spanNanos = Math.min(spanNanos, windowNanos);
        }
        long largestRead = 0;
        long largestSwing = 0;
        for (int row = 1; row <= latest; row++) {
            long read = read(row) - read(row - 1);
            largestRead = Math.max(largestRead, read);
            largestSwing = Math.max(largestSwing, Math.abs(written(row) - written(row - 1) - read));
        }
        return new OffsetTrend(
                spanNanos / 1e9, written(latest) - written(0), read(latest) - read(0), largestRead, largestSwing);
    }

    private boolean areLevel(int one, int other) {
        return written(one) == written(other) && read(one) == read(other);
    }

    private long nanos(int row) {
        return rows[row * COLUMNS];
    }

    private long written(int row) {
        return rows[row * COLUMNS + 1];
    }

    private long read(int row) {
        return rows[row * COLUMNS + 2];
    }

    private void set(int row, long nanos, long written, long read) {
        rows[row * COLUMNS] = nanos;
        rows[row * COLUMNS + 1] = written;
        rows[row * COLUMNS + 2] = read;
    }

    private void copy(int from, int to) {
        System.arraycopy(rows, from * COLUMNS, rows, to * COLUMNS, COLUMNS);
    }
}
