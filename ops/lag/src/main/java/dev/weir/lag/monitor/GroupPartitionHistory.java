package dev.weir.lag.monitor;

import dev.weir.lag.source.GroupCommit;
import dev.weir.lag.source.LogPosition;
import org.jspecify.annotations.Nullable;

/** One group's progress through one partition. */
final class GroupPartitionHistory {
    /** A commit that moves with no member behind it is a seek, until it has done so this often in a row. */
    private static final int MOST_SEEKS = 2;

    private static final int WINDOWS_IN_A_ROW = 2;

    private OffsetSamples track;
    private long committed;
    private long nextToRead;
    private long movedNanos;
    private boolean hadMembers;
    private int seeksInARow;

    /** The number of the latest look that found its commit. */
    long lastLook;

    GroupPartitionHistory(GroupCommit commit, LogPosition log) {
        track = new OffsetSamples(log.observedNanos(), log.endOffset());
        committed = commit.progress();
        nextToRead = placeOf(committed, log);
        movedNanos = log.observedNanos();
        hadMembers = commit.hasMembers();
    }

    void advance(GroupCommit commit, LogPosition log, SamplingPolicy sampling) {
        long offset = commit.progress();
        long newlyRead = 0;
        if (offset != committed) {
            if (isSeek(commit, log, sampling)) {
                // The past says nothing about the pace from here on.
                track = new OffsetSamples(log.observedNanos(), log.endOffset());
            } else {
                newlyRead = Math.max(0, Math.min(offset, log.endOffset()) - nextToRead);
            }
            movedNanos = log.observedNanos();
        }
        committed = offset;
        nextToRead = placeOf(offset, log);
        hadMembers = commit.hasMembers();
        track.advance(log.observedNanos(), log.endOffset(), newlyRead, sampling);
    }

    /** Consumers that assign partitions themselves are no members either, but they keep on committing. */
    private boolean isSeek(GroupCommit commit, LogPosition log, SamplingPolicy sampling) {
        boolean byMembers = hadMembers && commit.hasMembers();
        boolean backwards = commit.progress() < committed;
        if (byMembers || backwards || log.observedNanos() - movedNanos > WINDOWS_IN_A_ROW * sampling.windowNanos()) {
            seeksInARow = 0;
        }
        if (byMembers || backwards || seeksInARow == MOST_SEEKS) {
            return backwards;
        }
        seeksInARow++;
        return true;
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
