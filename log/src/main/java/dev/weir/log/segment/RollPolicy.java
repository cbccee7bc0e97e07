package dev.weir.log.segment;

/** A segment is closed before it would pass {@code maxBytes}, or once its first append is {@code maxAgeMillis} old. */
public record RollPolicy(int maxBytes, long maxAgeMillis) {}
