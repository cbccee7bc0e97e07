package dev.weir.pipeline.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Which of the records sent to a partition are acknowledged: all of them, except the pending ones.
 *
 * @param acknowledgedThrough the highest position with no gap below it
 * @param pending in the order in which they were sent
 * @param cutShort pending records may have been written in part, as when a deadline has passed
 * @param windows empty unless pending records are in sliding windows
 */
public record Checkpoint<P>(
        Optional<P> acknowledgedThrough, List<P> pending, boolean cutShort, Optional<Windows<P>> windows) {

    /**
     * The records up to and including a position have been written in all their windows that end before a time. An
     * input that stores this gives it back through {@link SourceRecord#withWrittenWindows}.
     *
     * @param layout stands for the settings that cut those windows, since it says nothing of others
     */
    public record Windows<P>(P through, Instant writtenBefore, int layout) {}
}
