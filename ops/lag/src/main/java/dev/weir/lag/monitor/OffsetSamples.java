package dev.weir.lag.monitor;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two running counts over the latest window. While neither changes, two samples stand for any length of time. */
final class OffsetSamples {
    /** Over less time than this, one batch would look like a flood. */
    static final long SHORTEST_SPAN_NANOS = 1_000_000_000L;

    private record Sample(long nanos, long written, long read) {
        boolean isLevelWith(Sample other) {
            return written == other.written && read == other.read;
        }
    }

    /** The oldest is first. */
    private final List<Sample> kept = new ArrayList<>(2);

    private Sample latest;

    OffsetSamples(long nanos, long written) {
        latest = new Sample(nanos, written, 0);
        kept.add(latest);
    }

    long written() {
        return latest.written();
    }

    long latestNanos() {
        return latest.nanos();
    }

    void advance(long nanos, long written, long newlyRead, SamplingPolicy sampling) {
        latest = new Sample(nanos, written, latest.read() + newlyRead);
        int last = kept.size() - 1;
        if (nanos - kept.get(last).nanos() >= sampling.spacingNanos()) {
            if (last > 0 && latest.isLevelWith(kept.get(last - 1))) {
                kept.remove(last);
            }
            kept.add(latest);
        }
        while (kept.size() > 1 && nanos - kept.get(1).nanos() >= sampling.windowNanos()) {
            kept.remove(0);
        }
    }

    /** From the newest sample that is a window old, however much older it is, or else from the first. */
    @Nullable
    OffsetTrend trend(long windowNanos) {
        Sample first = kept.get(0);
        long spanNanos = latest.nanos() - first.nanos();
        if (spanNanos < SHORTEST_SPAN_NANOS) {
            return null;
        }
        if (kept.size() > 1 && first.isLevelWith(kept.get(1))) {
            spanNanos = Math.min(spanNanos, windowNanos);
        }
        long largestRead = 0;
        long largestSwing = 0;
        long pauseNanos = 0;
        long longestPauseNanos = 0;
        for (int i = 0; i < kept.size(); i++) {
            Sample next = i + 1 < kept.size() ? kept.get(i + 1) : latest;
            long read = next.read() - kept.get(i).read();
            largestRead = Math.max(largestRead, read);
            // With nothing written, a commit has no reason to move.
            boolean passedOver = read == 0 && next.written() > kept.get(i).written();
            pauseNanos = read > 0
                    ? 0
                    : pauseNanos + (passedOver ? next.nanos() - kept.get(i).nanos() : 0);
            longestPauseNanos = Math.max(longestPauseNanos, pauseNanos);
            largestSwing =
                    Math.max(largestSwing, Math.abs(next.written() - kept.get(i).written() - read));
        }
        return new OffsetTrend(
                spanNanos / 1e9,
                latest.written() - first.written(),
                latest.read() - first.read(),
                largestRead,
                largestSwing,
                longestPauseNanos / 1e9);
    }
}
