package dev.weir.connectors.kinesis;

import java.time.Duration;

/** How many records to ask a shard for. A page should fit in its share of memory, and arrive before its call times out. */
final class PageSize {
    private static final int MOST_RECORDS = 10_000;

    private final long pageBytes;
    private final Duration callTime;
    /** A guess until the size of records is known. */
    private int byBytes = 100;

    private int byTime = MOST_RECORDS;

    PageSize(long pageBytes, Duration callTime) {
        this.pageBytes = pageBytes;
        this.callTime = callTime;
    }

    int records() {
        return Math.min(byBytes, byTime);
    }

    void noteArrival(int records, long bytes, Duration took) {
        if (records == 0) {
            return;
        }
        byBytes = (int) Math.max(1, Math.min(MOST_RECORDS, pageBytes * records / Math.max(1, bytes)));
        if (took.multipliedBy(4).compareTo(callTime) < 0) {
            byTime = Math.min(MOST_RECORDS, Math.max(byTime, 2 * records));
        } else {
            byTime = records;
        }
    }

    /** On a slow link the same page would be lost again, for ever. */
    void noteTimeout() {
        byTime = 1;
    }
}
