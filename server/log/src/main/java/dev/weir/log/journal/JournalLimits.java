package dev.weir.log.journal;

/**
 * Sizes of journal files. Tests shrink them so that rare paths run.
 *
 * @param freshFileBytes how much of a new file is pre-written
 * @param maxFileBytes how far large writes may extend a file
 * @param maxPooledBytes how much of released files to keep for reuse
 */
public record JournalLimits(int freshFileBytes, int maxFileBytes, long maxPooledBytes) {
    /** The first file is small so that a new lane opens quickly. */
    int firstFileBytes() {
        return freshFileBytes / 16;
    }

    /** From this size, a batch stays in the journal's file under heavy traffic. Smaller ones would be slow to read from there. */
    int sharedBatchBytes() {
        return Math.max(256, freshFileBytes / 256);
    }

    /** From this size, the extra cost of syncing a growing file is small beside the write itself. */
    int largeWriteBytes() {
        return freshFileBytes / 32;
    }
}
