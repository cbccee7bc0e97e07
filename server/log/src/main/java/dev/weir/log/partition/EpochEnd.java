package dev.weir.log.partition;

/** The offset at which a leader epoch ended, which a client compares with its position to detect lost records. */
public record EpochEnd(int epoch, long endOffset) {
    public static final EpochEnd UNKNOWN = new EpochEnd(-1, -1);
}
