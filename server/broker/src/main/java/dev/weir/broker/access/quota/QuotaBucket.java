package dev.weir.broker.access.quota;

/** What the clients that share one quota have used of it. It fills at their rate, up to a second's worth, and may go into debt. */
final class QuotaBucket {
    private static final double NANOS_PER_SECOND = 1e9;

    /** As seconds of the quota, so that it means the same when the rate is changed. */
    private double creditSeconds = 1;

    private long updatedAtNanos;

    QuotaBucket(long nowNanos) {
        updatedAtNanos = nowNanos;
    }

    /** Returns how many milliseconds it takes to be out of debt. */
    synchronized int recordAndGetThrottleMillis(long bytes, double bytesPerSecond, long nowNanos) {
        refill(nowNanos);
        creditSeconds -= bytes / bytesPerSecond;
        return (int) Math.ceil(Math.max(0, -creditSeconds) * 1000);
    }

    synchronized boolean isFull(long nowNanos) {
        refill(nowNanos);
        return creditSeconds >= 1;
    }

    private void refill(long nowNanos) {
        // Shards read the clock before they get here, so their readings arrive out of order.
        if (nowNanos - updatedAtNanos > 0) {
            creditSeconds = Math.min(1, creditSeconds + (nowNanos - updatedAtNanos) / NANOS_PER_SECOND);
            updatedAtNanos = nowNanos;
        }
    }
}
