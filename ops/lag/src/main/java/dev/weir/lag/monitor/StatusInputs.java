package dev.weir.lag.monitor;

import dev.weir.lag.LagStatus;
import org.jspecify.annotations.Nullable;

/**
 * What decides the status of a group that has records to read.
 *
 * @param unreadOffsets in the unit of the trend
 * @param waitSeconds the wait of the first unread record, or the best guess at it
 * @param stillSeconds for how long the commit is known not to have moved
 * @param justCommitted whether the group has members, and the latest commit is known to be only seconds old
 * @param commitIntervalSeconds how far apart its commits are, or 0 unless that is known to be long
 */
record StatusInputs(
        long unreadOffsets,
        double waitSeconds,
        @Nullable OffsetTrend trend,
        double stillSeconds,
        boolean justCommitted,
        double commitIntervalSeconds,
        double windowSeconds) {
    /** Twice the stock consumer's commit interval: a record may look unread for this long with nothing amiss. */
    static final double COMMIT_GRACE_SECONDS = 10;

    private static final int WINDOWS_UNTIL_STALLED = 2;

    /** By how much a commit may be late, or behind the log, with nothing amiss. */
    static double graceSeconds(double commitIntervalSeconds) {
        return Math.max(COMMIT_GRACE_SECONDS, commitIntervalSeconds / 4);
    }

    LagStatus status() {
        if (keepsUpBetweenSeldomCommits()) {
            return LagStatus.OK;
        }
        if (trend == null || trend.read() == 0) {
            return whileStill();
        }
        return commitIntervalSeconds > 0 ? directionOf(trend) : whileMoving(trend);
    }

    /** Its last commit reached the end of the log, or nearly, and no record has yet waited longer than one commit takes. */
    private boolean keepsUpBetweenSeldomCommits() {
        return commitIntervalSeconds > 0
                && waitSeconds <= Math.min(stillSeconds, commitIntervalSeconds) + graceSeconds(commitIntervalSeconds);
    }

    /** Whether the commit has not been watched for long enough to be sure of the status. */
    boolean isGuess() {
        boolean moving = trend != null && trend.read() > 0;
        double sureAfterSeconds = waitSeconds >= stallSeconds() ? stallSeconds() : COMMIT_GRACE_SECONDS;
        return !moving && waitSeconds > COMMIT_GRACE_SECONDS && stillSeconds < sureAfterSeconds;
    }

    private LagStatus whileMoving(OffsetTrend moved) {
        // Lag is a sawtooth whose teeth are commits, so neither a tooth's height nor a lone burst is a trend.
        // What passes between two samples may be many commits, so only a pause shows that commits are far apart.
        boolean withinTwoCommits = unreadOffsets <= 2 * moved.largestRead()
                && waitSeconds <= Math.min(stallSeconds(), COMMIT_GRACE_SECONDS + moved.longestPauseSeconds());
        boolean level = Math.abs(moved.growth()) <= moved.largestSwing() && waitSeconds <= COMMIT_GRACE_SECONDS;
        return withinTwoCommits || level ? LagStatus.OK : directionOf(moved);
    }

    private static LagStatus directionOf(OffsetTrend moved) {
        return moved.growth() < 0 ? LagStatus.CATCHING_UP : LagStatus.FALLING_BEHIND;
    }

    private LagStatus whileStill() {
        if (waitSeconds <= COMMIT_GRACE_SECONDS) {
            return LagStatus.OK;
        }
        if (justCommitted && stillSeconds < COMMIT_GRACE_SECONDS) {
            // It has just started or been rewound, and its second commit is not due yet.
            return LagStatus.CATCHING_UP;
        }
        return waitSeconds >= stallSeconds() ? LagStatus.STALLED : LagStatus.FALLING_BEHIND;
    }

    private double stallSeconds() {
        return Math.max(WINDOWS_UNTIL_STALLED * windowSeconds, COMMIT_GRACE_SECONDS);
    }
}
