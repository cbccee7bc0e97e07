package dev.weir.lag.source;

import org.apache.kafka.common.Uuid;

/**
 * The bounds of one partition.
 *
 * @param topicId tells a re-created topic from its namesake
 * @param observedNanos when the end was read, on a monotonic clock
 * @param createdWhileWatched whether the partition is known to have begun, at offset 0, since the source's first look
 * @param hasGaps whether some of its offsets are known to be no records, so that counting offsets is inexact
 */
public record LogPosition(
        Uuid topicId,
        long startOffset,
        long endOffset,
        long observedNanos,
        boolean createdWhileWatched,
        boolean hasGaps) {}
