package dev.weir.log.compaction;

/**
 * When a topic is compacted.
 *
 * @param minLagMillis a segment with a timestamp this recent is left alone, and so is all that follows it
 * @param maxLagMillis a record that was appended this long ago is compacted whatever the dirty ratio
 * @param minDirtyRatio the share of bytes not yet compacted above which a pass is worth its cost
 * @param deleteRetentionMillis how long tombstones and markers stay after compaction has first passed them
 * @param maxMergeMillis the longest stretch of append time that a merged segment may cover
 */
public record CompactionPolicy(
        long minLagMillis, long maxLagMillis, double minDirtyRatio, long deleteRetentionMillis, long maxMergeMillis) {}
