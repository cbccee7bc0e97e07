package dev.weir.cluster.raft;

import java.util.concurrent.TimeUnit;

/** Holds the threads that share it to a rate of bytes. */
public final class Throttle {
    private final long bytesPerSecond;
    private long freeAtNanos = System.nanoTime();

    public Throttle(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    /** Counts the bytes, and returns how long to wait before taking more. */
    synchronized long nanosToWaitAfter(int bytes, long startedNanos) {
        freeAtNanos = Math.max(freeAtNanos, startedNanos) + TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        return freeAtNanos - System.nanoTime();
    }
}
