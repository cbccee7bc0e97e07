package dev.weir.pipeline.engine;

import java.util.concurrent.TimeUnit;

/**
 * The window of one partition as it is now. If it may widen, it does so by half of what was admitted in the last period.
 * A quick pipeline then has enough records to hand over in batches, and a slow one no more than it can drain.
 */
final class ElasticWindow {
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MOST_WIDENING = 2048;

    private final AdmissionWindow least;
    private long periodStartNanos;
    private long admitted;
    private int widening;

    ElasticWindow(AdmissionWindow least, long nowNanos) {
        this.periodStartNanos = nowNanos;
        this.least = least;
    }

    /** Call before admitting. */
    void advanceTo(long nowNanos) {
        long elapsedNanos = nowNanos - periodStartNanos;
        if (least.widens() && elapsedNanos >= PERIOD_NANOS) {
            // Filling an empty window says nothing about the rate.
            long passed = Math.max(0, admitted - least.processing()) * PERIOD_NANOS / elapsedNanos;
            widening = (int) Math.min(MOST_WIDENING, passed / 2);
            periodStartNanos = nowNanos;
            admitted = 0;
        }
    }

    void countAdmitted() {
        admitted++;
    }

    long unacknowledged() {
        return least.unacknowledged() + widening;
    }

    int processing() {
        return least.processing() + widening;
    }

    int readAhead() {
        return least.readAhead() + widening;
    }
}
