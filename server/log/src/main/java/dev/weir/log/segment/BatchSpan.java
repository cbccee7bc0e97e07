package dev.weir.log.segment;

/**
 * Whole batches that were chosen for a read. There are none if the first did not fit.
 *
 * @param firstOffset the base offset of the first batch, which may lie before the offset that was asked for
 * @param nextOffset where a further read should start
 * @param cutShort whether a batch was left out because it did not fit
 */
public record BatchSpan(int sizeInBytes, int firstBatchBytes, long firstOffset, long nextOffset, boolean cutShort) {}
