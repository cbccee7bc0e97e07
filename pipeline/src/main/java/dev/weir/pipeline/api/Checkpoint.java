package dev.weir.pipeline.api;

import java.util.List;
import java.util.Optional;

/**
 * Which of the records sent to a partition are acknowledged: all of them, except the pending ones.
 *
 * @param acknowledgedThrough the highest position with no gap below it
 * @param pending in the order in which they were sent
 * @param cutShort a deadline has passed, so pending records may have been written in part
 */
public record Checkpoint<P>(Optional<P> acknowledgedThrough, List<P> pending, boolean cutShort) {}
