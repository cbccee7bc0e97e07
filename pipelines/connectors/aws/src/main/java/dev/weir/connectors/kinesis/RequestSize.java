package dev.weir.connectors.kinesis;

import java.time.Duration;

/** How many bytes to put in a request, so that it arrives before its call times out. Safe to use from any thread. */
final class RequestSize {
    private final int mostBytes;
    private final Duration callTime;
    private long bytes;

    RequestSize(int mostBytes, Duration callTime) {
        this.mostBytes = mostBytes;
        this.callTime = callTime;
        this.bytes = mostBytes;
    }

    /** A request takes one record, whatever this is. */
    synchronized long bytes() {
        return bytes;
    }

    synchronized void noteArrival(long sentBytes, Duration took) {
        boolean quick = took.multipliedBy(4).compareTo(callTime) < 0;
        bytes = Math.min(mostBytes, quick ? Math.max(bytes, 2 * sentBytes) : sentBytes);
    }

    /** On a slow link the same request would be lost again, for ever. */
    synchronized void noteTimeout() {
        bytes = 0;
    }
}
