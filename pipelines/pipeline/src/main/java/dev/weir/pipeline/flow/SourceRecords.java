package dev.weir.pipeline.flow;

import org.jspecify.annotations.Nullable;

/** The source records that a batch derives from. */
public interface SourceRecords {
    /** Whether work for these records should no longer be started. */
    boolean isCancelled();

    /** Notes that something derived from the records was thrown away unwritten, so they must not be acknowledged. */
    void forfeit();

    /** Whether their partition is being given up, so that its next reader gets whatever is not acknowledged. */
    default boolean isRevoked() {
        return false;
    }

    /** As {@link #forfeit}, for records that are meant to stay with their source. That is no failure. */
    default void leave() {
        forfeit();
    }

    /** Whether their input stores which of their sliding windows are written. */
    default boolean storesWindows() {
        return false;
    }

    /** Their windows of this layout that end before this time were written by an earlier reader. */
    default long windowsWrittenBeforeNanos(int layout) {
        return Long.MIN_VALUE;
    }

    /** Counts their messages that are in the sliding window with this end, until it is written. */
    default void inWindow(int layout, long endNanos, int change) {}

    /** One of their messages joins no window. It may well join some if it is read again. */
    default void bypassWindows() {}

    /** Whether a refusal that nothing handles is retried, as opposed to being reported to the input. */
    boolean isReplayed();

    /** Whether a message that has failed processing waits to be processed again, as opposed to being given up. */
    boolean holdsFailures();

    /** Says that the records are held because a message has failed; or, with null, that they no longer are. */
    void held(@Nullable FailedMessageException cause);

    /** Whether the records have no key, and must still reach an output such as a file in the order of their input. */
    boolean keepsInputOrder();

    /** Notes a key that {@code pipeline.partitioning} has given to part of the records. */
    void orderedBy(Object key);

    /** Takes over concluding an attempt whose results have gone on. */
    void adopt(ProcessingAttempt attempt);

    /** Counts batches that are queued for processors or running in them. */
    void processing(int change);

    /** Counts messages that will move without a flush: those being written, and those waiting to be retried. */
    void writing(int change);
}
