package dev.weir.broker.stats;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;

/** How long something took, counted in fixed buckets. Recording allocates nothing and takes no lock. */
public final class LatencyHistogram {
    private static final long[] BOUNDS_MICROS = {
        100,
        250,
        500,
        1_000,
        2_500,
        5_000,
        10_000,
        25_000,
        50_000,
        100_000,
        250_000,
        500_000,
        1_000_000,
        2_500_000,
        10_000_000
    };

    private final LongAdder[] counts = new LongAdder[BOUNDS_MICROS.length + 1];
    private final LongAdder totalNanos = new LongAdder();

    LatencyHistogram() {
        Arrays.setAll(counts, unused -> new LongAdder());
    }

    void add(long nanos) {
        int bucket = 0;
        while (bucket < BOUNDS_MICROS.length && nanos > BOUNDS_MICROS[bucket] * 1000) {
            bucket++;
        }
        counts[bucket].increment();
        totalNanos.add(nanos);
    }

    /** The upper bound of each bucket. The last is infinite. */
    public static double[] boundsInSeconds() {
        double[] bounds = new double[BOUNDS_MICROS.length + 1];
        Arrays.setAll(bounds, i -> i < BOUNDS_MICROS.length ? BOUNDS_MICROS[i] / 1e6 : Double.POSITIVE_INFINITY);
        return bounds;
    }

    /** For each bucket alone. */
    public long[] counts() {
        return Arrays.stream(counts).mapToLong(LongAdder::sum).toArray();
    }

    public double totalSeconds() {
        return totalNanos.sum() / 1e9;
    }
}
