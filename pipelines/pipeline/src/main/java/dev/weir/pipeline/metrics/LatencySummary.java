package dev.weir.pipeline.metrics;

import java.util.Arrays;
import java.util.List;

/** Durations: their count and sum, and quantiles of the most recent. */
public final class LatencySummary {
    static final double[] QUANTILES = {0.5, 0.9, 0.99};

    record Summary(long count, double sumNanos, List<Long> sortedRecent) {
        double quantile(double fraction) {
            return sortedRecent.isEmpty() ? 0 : sortedRecent.get((int) (fraction * sortedRecent.size()));
        }
    }

    private final long[] recent = new long[512];
    private long count;
    private double sumNanos;

    public synchronized void record(long nanos) {
        recent[(int) (count++ % recent.length)] = nanos;
        sumNanos += (double) nanos;
    }

    synchronized Summary summary() {
        int filled = (int) Math.min(count, recent.length);
        return new Summary(
                count,
                sumNanos,
                Arrays.stream(recent, 0, filled).sorted().boxed().toList());
    }
}
