package dev.weir.log.transaction;

import java.nio.ByteBuffer;

/**
 * An aborted transaction that wrote to a partition.
 *
 * @param endOffset follows its last record
 * @param records how many it wrote to the partition, deleted ones included
 * @param stableOffset the last stable offset once it was aborted, below which no later entry has a record
 */
public record AbortedTransaction(
        long producerId, long firstOffset, long endOffset, long records, long markerOffset, long stableOffset) {
    static final int BYTES = 6 * Long.BYTES;

    /** Whether no other batch lies between its own, so that any part of it can be counted without a read. */
    public boolean isContiguous() {
        return records == endOffset - firstOffset;
    }

    static AbortedTransaction readFrom(ByteBuffer in) {
        return new AbortedTransaction(
                in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong());
    }

    void writeTo(ByteBuffer out) {
        out.putLong(producerId).putLong(firstOffset).putLong(endOffset);
        out.putLong(records).putLong(markerOffset).putLong(stableOffset);
    }
}
