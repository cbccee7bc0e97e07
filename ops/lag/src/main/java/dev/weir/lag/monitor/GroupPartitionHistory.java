package dev.weir.lag.monitor;

import dev.weir.lag.source.LogPosition;
import org.jspecify.annotations.Nullable;

/** One group's progress through one partition. */
final class GroupPartitionHistory {
    private final OffsetSamples track;
    private long committed;
    private long nextToRead;
    private long movedNanos;

    /** The number of the latest look that found its commit. */
    long lastLook;

    GroupPartitionHistory(long committed, LogPosition log) {
        track = new OffsetSamples(log.observedNanos(), log.endOffset());
        this.committed = committed;
        nextToRead = placeOf(committed, log);
        movedNanos = log.observedNanos();
    }

    /** After a seek backwards, the past says nothing about the pace. */
    boolean leadsTo(long offset) {
        return offset >= committed;
    }

    void advance(long offset, LogPosition log, SamplingPolicy sampling) {
        long newlyRead = 0;
        if (offset != committed) {
            newlyRead = Math.max(0, Math.min(offset, log.endOffset()) - nextToRead);
            movedNanos = log.observedNanos();
        }
        committed = offset;
        nextToRead = placeOf(offset, log);
        track.advance(log.observedNanos(), log.endOffset(), newlyRead, sampling);
    }

    void standStillUntil(long nanos, SamplingPolicy sampling) {
        track.advance(nanos, track.written(), 0, sampling);
    }

    /** Stepping over deleted records is not reading them. */
    private static long placeOf(long offset, LogPosition log) {
        return Math.max(log.startOffset(), Math.min(offset, log.endOffset()));
    }

    @Nullable
    OffsetTrend trend(long windowNanos) {
        return track.trend(windowNanos);
    }

    /** For how long the commit has been seen to stand still. */
    double stillSeconds() {
        return (track.latestNanos() - movedNanos) / 1e9;
    }
}
