package dev.weir.log.segment;

/** A segment is closed before it would pass {@code maxBytes}, or once its first append is {@code maxAgeMillis} old. */
public record RollPolicy(int maxBytes, long maxAgeMillis) {
    /** For a partition that a repair has found, until the controller sends its settings. */
    public static final RollPolicy UNTIL_CONFIGURED = new RollPolicy(1 << 30, Long.MAX_VALUE);
}
