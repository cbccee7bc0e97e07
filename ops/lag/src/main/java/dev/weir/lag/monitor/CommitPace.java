package dev.weir.lag.monitor;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How far apart a reader's commits are, where that is more than {@link StatusInputs#COMMIT_GRACE_SECONDS}. A pause counts
 * only once another has been as long, so one outage teaches nothing.
 */
final class CommitPace {
    /** A reader that pauses for longer is not taken to be at work. */
    private static final double LONGEST_SECONDS = 15 * 60;

    private static final int REMEMBERED_PAUSES = 8;

    /** For how long records were seen to wait for each of the latest commits. Null until one has waited long. */
    private float @Nullable [] pauseSeconds;

    private int next;
    private double latestGapSeconds;
    private double intervalSeconds;

    /** The gap is the time since the commit before, which is longer than the pause if the topic was quiet. */
    void committed(double gapSeconds, double pausedSeconds) {
        latestGapSeconds = gapSeconds;
        if (pauseSeconds == null) {
            if (pausedSeconds <= StatusInputs.COMMIT_GRACE_SECONDS) {
                return;
            }
            pauseSeconds = new float[REMEMBERED_PAUSES];
        }
        pauseSeconds[next] = pausedSeconds > LONGEST_SECONDS ? 0 : (float) pausedSeconds;
        next = (next + 1) % REMEMBERED_PAUSES;
        float[] sorted = pauseSeconds.clone();
        Arrays.sort(sorted);
        // Two commits in quick succession show that the long pauses were outages.
        double seenTwice = Math.min(gapSeconds, sorted[REMEMBERED_PAUSES - 2]);
        intervalSeconds = seenTwice > StatusInputs.COMMIT_GRACE_SECONDS ? seenTwice : 0;
    }

    /** 0 unless the commits are known to be far apart. */
    double intervalSeconds() {
        return intervalSeconds;
    }

    /** Whether a commit after this gap looks like the work of a timer, and not of a person. */
    boolean isInStep(double gapSeconds, boolean isKnownReader) {
        return gapSeconds <= LONGEST_SECONDS
                && ((isKnownReader && intervalSeconds > 0)
                        || Math.abs(gapSeconds - latestGapSeconds) <= latestGapSeconds / 10);
    }
}
