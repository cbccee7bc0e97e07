package dev.weir.log.partition;

/** How much of a partition to keep. A negative figure sets no limit. */
public record Retention(long maxAgeMillis, long maxBytes) {
    public static final Retention FOREVER = new Retention(-1, -1);
}
