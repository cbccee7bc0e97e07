package dev.weir.log.loop;

import java.util.concurrent.TimeUnit;

/** Holds the threads that share it to a rate of bytes. */
public final class ByteRateLimiter {
    private long bytesPerSecond;
    private boolean used;
    private long freeAtNanos;

    public ByteRateLimiter(long bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    public synchronized long bytesPerSecond() {
        return bytesPerSecond;
    }

    /** The wait that was run up at another rate is forgotten. */
    public synchronized void setBytesPerSecond(long rate) {
        used &= rate == bytesPerSecond;
        bytesPerSecond = rate;
    }

    /** Counts the bytes, and returns the time until which to wait before taking more. */
    public synchronized long freeAtNanosAfter(long bytes, long startedNanos) {
        long from = used && freeAtNanos - startedNanos > 0 ? freeAtNanos : startedNanos;
        used = true;
        freeAtNanos = from + TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        return freeAtNanos;
    }
}
