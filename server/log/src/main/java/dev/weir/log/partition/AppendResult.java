package dev.weir.log.partition;

/** What became of an append. The offset and the time are -1 where they do not apply, as the protocol wants them. */
public record AppendResult(Status status, long baseOffset, long logAppendTimeMillis, long startOffset) {

    public static AppendResult refused(Status status) {
        return new AppendResult(status, -1, -1, -1);
    }

    /** Only {@link #APPENDED} stores anything, and only {@link #OUTCOME_UNKNOWN} leaves that in doubt. */
    public enum Status {
        APPENDED,
        /** A retry of one of the producer's recent batches; the result is the original's. */
        DUPLICATE,
        OUT_OF_ORDER_SEQUENCE,
        STALE_PRODUCER_EPOCH,
        UNKNOWN_PRODUCER,
        TOO_MANY_PRODUCERS,
        /** Its transaction has ended, or its producer has another one open. */
        OUTSIDE_TRANSACTION,
        UNKNOWN_PARTITION,
        DISK_FULL,
        OFFLINE,
        MEMORY_FULL,
        NOT_LEADER,
        OUTCOME_UNKNOWN
    }
}
