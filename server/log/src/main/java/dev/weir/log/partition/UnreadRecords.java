package dev.weir.log.partition;

import dev.weir.log.batch.TimedOffset;

/**
 * What a {@code read_committed} reader can get from some offset on, when that is anything at all.
 *
 * @param records no markers, no aborted records, and nothing at or past the last stable offset
 * @param firstAppendMillis when the broker appended the first of them, at most 100 ms early
 */
public record UnreadRecords(long records, TimedOffset first, long firstAppendMillis) {}
