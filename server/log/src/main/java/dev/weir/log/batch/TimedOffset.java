package dev.weir.log.batch;

/** A record's place and time, and the leader epoch in which it was written. */
public record TimedOffset(long offset, long timestamp, int leaderEpoch) {}
