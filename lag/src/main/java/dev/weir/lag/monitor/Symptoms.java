package dev.weir.lag.monitor;

import dev.weir.lag.Status;
import org.jspecify.annotations.Nullable;

/**
 * What decides the status of a group that has records to read.
 *
 * @param unreadOffsets in the unit of the trend
 * @param waitSeconds the wait of the first unread record, or the best guess at it
 * @param stillSeconds for how long the commit is known not to have moved
 * @param justCommitted whether the latest commit is known to be only seconds old
 */
record Symptoms(
        long unreadOffsets,
        double waitSeconds,
        @Nullable Trend trend,
        double stillSeconds,
        boolean justCommitted,
        double windowSeconds) {
    /** Twice the stock consumer's commit interval: a record may look unread for this long with nothing amiss. */
    static final double COMMIT_GRACE_SECONDS = 10;

    private static final int WINDOWS_UNTIL_STALLED = 2;

    Status status() {
        return trend != null && trend.read() > 0 ? whileMoving(trend) : whileStill();
    }

    /** Whether the commit has not been watched for long enough to be sure of the status. */
    boolean isGuess() {
        boolean moving = trend != null && trend.read() > 0;
        double sureAfterSeconds = waitSeconds >= stallSeconds() ? stallSeconds() : COMMIT_GRACE_SECONDS;
        return !moving && waitSeconds > COMMIT_GRACE_SECONDS && stillSeconds < sureAfterSeconds;
    }

    private Status whileMoving(Trend moved) {
        // Lag is a sawtooth whose teeth are commits, so neither a tooth's height nor a lone burst is a trend.
        boolean withinTwoCommits = unreadOffsets <= 2 * moved.largestRead() && waitSeconds <= stallSeconds();
        boolean level = Math.abs(moved.growth()) <= moved.largestSwing() && waitSeconds <= COMMIT_GRACE_SECONDS;
        if (withinTwoCommits || level) {
            return Status.OK;
        }
        return moved.growth() < 0 ? Status.CATCHING_UP : Status.FALLING_BEHIND;
    }

    private Status whileStill() {
        if (waitSeconds <= COMMIT_GRACE_SECONDS) {
            return Status.OK;
        }
        if (justCommitted && stillSeconds < COMMIT_GRACE_SECONDS) {
            // It has just started or been rewound, and its second commit is not due yet.
            return Status.CATCHING_UP;
        }
        return waitSeconds >= stallSeconds() ? Status.STALLED : Status.FALLING_BEHIND;
    }

    private double stallSeconds() {
        return Math.max(WINDOWS_UNTIL_STALLED * windowSeconds, COMMIT_GRACE_SECONDS);
    }
}
