package dev.weir.log.lane;

import dev.weir.log.journal.JournalLimits;
import java.util.function.LongSupplier;

/**
 * How much a lane holds before it acts. Tests shrink these so that rare paths run.
 *
 * @param checkpointThreshold the journal bytes at which a checkpoint starts at the latest, which bounds the time that recovery takes
 * @param gatherBytes batches gathered in memory before they are written to their segments
 */
public record LaneLimits(LongSupplier checkpointThreshold, int gatherBytes, JournalLimits journal) {
    private static final int FRESH_JOURNAL_FILE_BYTES = 2 * 1024 * 1024;
    private static final int MAX_JOURNAL_FILE_BYTES = 32 * 1024 * 1024;

    public LaneLimits(long checkpointBytes, int gatherBytes, JournalLimits journal) {
        this(() -> checkpointBytes, gatherBytes, journal);
    }

    public static LaneLimits of(long checkpointBytes, int gatherBytes) {
        int maxFileBytes = (int) Math.min(MAX_JOURNAL_FILE_BYTES, checkpointBytes);
        return new LaneLimits(
                checkpointBytes,
                gatherBytes,
                new JournalLimits(FRESH_JOURNAL_FILE_BYTES, maxFileBytes, 2 * checkpointBytes));
    }

    /** With a threshold that may change. The journal's files keep their sizes. */
    public LaneLimits following(LongSupplier threshold) {
        return new LaneLimits(threshold, gatherBytes, journal);
    }

    public long checkpointBytes() {
        return checkpointThreshold.getAsLong();
    }

    /** Pre-written journal space that only deletes may use once the disk is full. */
    int reservedJournalBytes() {
        return journal.freshFileBytes() / 8;
    }
}
