package dev.weir.lag.monitor;

import dev.weir.lag.source.CommitBacklog;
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
    private final CommitPace pace = new CommitPace();
    private long endAtCommit;
    /** When the log was first seen to have grown since the latest commit. */
    private long grewNanos;

    private boolean committedByMembers;
    /** Null unless commits are far apart, and the latest was no seek. */
    private @Nullable OffsetTrend betweenCommits;

    /** No offset from the commit up to this one was a record to read. */
    private long emptyUntil;

    /** The number of the latest look that found its commit. */
    long lastLook;

    GroupPartitionHistory(GroupCommit commit, LogPosition log) {
        track = new OffsetSamples(log.observedNanos(), log.endOffset());
        committed = commit.progress();
        nextToRead = placeOf(committed, log);
        movedNanos = log.observedNanos();
        hadMembers = commit.hasMembers();
        endAtCommit = log.endOffset();
    }

    void advance(GroupCommit commit, LogPosition log, SamplingPolicy sampling) {
        long offset = commit.progress();
        long newlyRead = 0;
        if (track.written() == endAtCommit) {
            grewNanos = log.observedNanos();
        }
        if (offset != committed) {
            double gapSeconds = (log.observedNanos() - movedNanos) / 1e9;
            boolean isSeek = isSeek(commit, gapSeconds, sampling);
            if (offset > committed) {
                // What lay unread at the last commit may have been only markers, unless this one is still within it.
                long waitingSinceNanos = offset <= endAtCommit ? movedNanos : grewNanos;
                pace.committed(gapSeconds, Math.max(0, track.latestNanos() - waitingSinceNanos) / 1e9);
            } else {
                emptyUntil = 0;
            }
            if (isSeek) {
                // The past says nothing about the pace from here on.
                track = new OffsetSamples(log.observedNanos(), log.endOffset());
            } else {
                newlyRead = Math.max(0, Math.min(offset, log.endOffset()) - nextToRead);
            }
            long written = log.endOffset() - endAtCommit;
            betweenCommits = isSeek || pace.intervalSeconds() == 0
                    ? null
                    : new OffsetTrend(
                            gapSeconds, written, newlyRead, newlyRead, Math.abs(written - newlyRead), gapSeconds);
            movedNanos = log.observedNanos();
            endAtCommit = log.endOffset();
            committedByMembers = commit.hasMembers();
        }
        committed = offset;
        nextToRead = placeOf(offset, log);
        hadMembers = commit.hasMembers();
        track.advance(log.observedNanos(), log.endOffset(), newlyRead, sampling);
    }

    /** Consumers that assign partitions themselves are no members either, but they keep on committing. */
    private boolean isSeek(GroupCommit commit, double gapSeconds, SamplingPolicy sampling) {
        boolean byMembers = hadMembers && commit.hasMembers();
        boolean backwards = commit.progress() < committed;
        boolean afterABreak = gapSeconds > WINDOWS_IN_A_ROW * sampling.windowNanos() / 1e9
                && !pace.isInStep(gapSeconds, seeksInARow == MOST_SEEKS);
        if (byMembers || backwards || afterABreak) {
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

    /** A window holds too few of a seldom committer's commits, so its trend is that between the last two, until the next is overdue. */
    @Nullable
    OffsetTrend trend(long windowNanos) {
        double interval = commitIntervalSeconds();
        return interval > 0 && stillSeconds() <= interval + StatusInputs.graceSeconds(interval)
                ? betweenCommits
                : track.trend(windowNanos);
    }

    /** 0 unless its commits are known to be far apart, and whoever made them may still be there. */
    double commitIntervalSeconds() {
        return betweenCommits == null || (committedByMembers && !hadMembers) ? 0 : pace.intervalSeconds();
    }

    /** Remembers what follows the commit, since nothing can tell a marker from a record once both are deleted. */
    void noteBacklog(GroupCommit commit, CommitBacklog backlog) {
        if (commit.share() == null) {
            emptyUntil = Math.max(emptyUntil, backlog.emptyUntilOffset());
        }
    }

    /** The deleted offsets past the commit, without those that were seen to be no records. */
    long deletedUnread(GroupCommit commit, LogPosition log) {
        return Math.min(commit.deletedUnread(log), Math.max(0, log.startOffset() - emptyUntil));
    }

    /** For how long the commit has been seen to stand still. */
    double stillSeconds() {
        return (track.latestNanos() - movedNanos) / 1e9;
    }
}
