package dev.weir.lag.monitor;

import java.time.Duration;

/** How far back rates look, and how often positions are taken. */
record SamplingPolicy(long windowNanos, long periodNanos) {
    private static final long NANOS_PER_SERIES = 1_000_000;
    /** A look takes a few microseconds for each series, so this keeps looking to about a hundredth of a core. */
    private static final long LEAST_NANOS_PER_SERIES = 300_000;

    private static final int FEWEST_SAMPLES = 6;
    private static final int MOST_SAMPLES = 30;

    /** A wide cluster is sampled less often, so that time and memory stay small beside what it does anyway. */
    static SamplingPolicy of(Duration window, Duration shortestPeriod, int series) {
        long windowNanos = window.toNanos();
        long affordable = Math.max(
                series * LEAST_NANOS_PER_SERIES, Math.min(series * NANOS_PER_SERIES, windowNanos / FEWEST_SAMPLES));
        return new SamplingPolicy(
                windowNanos, Math.max(Math.max(affordable, windowNanos / MOST_SAMPLES), shortestPeriod.toNanos()));
    }

    /** The least time between two samples that are kept. It allows for a timer that is early. */
    long spacingNanos() {
        return periodNanos - periodNanos / 4;
    }
}
