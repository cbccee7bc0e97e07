package dev.weir.pipeline.api;

import java.util.List;
import java.util.Optional;

/**
 * Which of the records sent to a partition are acknowledged: all of them, except the pending ones.
 *
 * @param acknowledgedThrough the highest position with no gap below it
 * @param pending in the order in which they were sent
 * @param cutShort pending records may have been written in part, as when a deadline has passed
 */
public record Checkpoint<P>(Optional<P> acknowledgedThrough, List<P> pending, boolean cutShort) {}
