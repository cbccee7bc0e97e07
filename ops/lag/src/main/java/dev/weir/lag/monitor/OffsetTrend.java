package dev.weir.lag.monitor;

/**
 * How a partition, and a group in it, moved over a stretch of real time.
 *
 * @param largestRead the most that was committed between two samples
 * @param largestSwing the most that lag changed, either way, between two samples
 * @param longestPauseSeconds for how long the commit was seen to stand still at a stretch
 */
record OffsetTrend(
        double seconds, long written, long read, long largestRead, long largestSwing, double longestPauseSeconds) {
    double productionRate() {
        return written / seconds;
    }

    double consumptionRate() {
        return read / seconds;
    }

    /** By how much lag grew; negative if it shrank. */
    long growth() {
        return written - read;
    }
}
