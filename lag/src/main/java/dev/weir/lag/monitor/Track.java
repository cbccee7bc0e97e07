package dev.weir.lag.monitor;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two running counts over the latest window. While neither changes, two samples stand for any length of time. */
final class Track {
    /** Over less time than this, one batch would look like a flood. */
    static final long SHORTEST_SPAN_NANOS = 1_000_000_000L;

    private final List<Sample> samples = new ArrayList<>(2);
    private Sample latest;

    Track(long nanos, long written) {
        latest = new Sample(nanos, written, 0);
        samples.add(latest);
    }

    long written() {
        return latest.written;
    }

    long latestNanos() {
        return latest.nanos;
    }

    void advance(long nanos, long written, long newlyRead, Sampling sampling) {
        latest = new Sample(nanos, written, latest.read + newlyRead);
        int last = samples.size() - 1;
        if (nanos - samples.get(last).nanos >= sampling.spacingNanos()) {
            if (last > 0 && latest.isLevelWith(samples.get(last - 1))) {
                samples.set(last, latest);
            } else {
                samples.add(latest);
            }
        }
        while (samples.size() > 1 && nanos - samples.get(1).nanos >= sampling.windowNanos()) {
            samples.remove(0);
        }
    }

    /** From the newest sample that is a window old, however much older it is, or else from the first. */
    @Nullable
    Trend trend(long windowNanos) {
        Sample first = samples.get(0);
        long spanNanos = latest.nanos - first.nanos;
        if (spanNanos < SHORTEST_SPAN_NANOS) {
            return null;
        }
        if (samples.size() > 1 && first.isLevelWith(samples.get(1))) {
            spanNanos = Math.min(spanNanos, windowNanos);
        }
        long largestRead = 0;
        long largestSwing = 0;
        for (int i = 0; i < samples.size(); i++) {
            Sample from = samples.get(i);
            Sample to = i + 1 < samples.size() ? samples.get(i + 1) : latest;
            largestRead = Math.max(largestRead, to.read - from.read);
            largestSwing = Math.max(largestSwing, Math.abs(to.written - from.written - (to.read - from.read)));
        }
        return new Trend(
                spanNanos / 1e9, latest.written - first.written, latest.read - first.read, largestRead, largestSwing);
    }

    private record Sample(long nanos, long written, long read) {
        boolean isLevelWith(Sample other) {
            return written == other.written && read == other.read;
        }
    }
}
