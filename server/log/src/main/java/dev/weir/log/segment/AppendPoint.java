package dev.weir.log.segment;

/**
 * What the append-time index says of an offset.
 *
 * @param appendMillis when the broker appended it, at most 100 ms early
 * @param recordsFrom the data records from it to the end of what was asked
 */
public record AppendPoint(long appendMillis, long recordsFrom) {}
