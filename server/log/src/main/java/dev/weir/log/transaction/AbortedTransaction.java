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

    /** Whether no other batch lies between its own, so that any part of it can be counted without a read. */
    public boolean isContiguous() {
        return records == endOffset - firstOffset;
    }

    public static AbortedTransaction decode(long markerOffset, ByteBuffer in) {
        return new AbortedTransaction(
                in.getLong(), in.getLong(), in.getLong(), in.getLong(), markerOffset, in.getLong());
    }

    /** All but the marker's offset, under which it is stored. */
    public byte[] encode() {
        return ByteBuffer.allocate(5 * Long.BYTES)
                .putLong(producerId)
                .putLong(firstOffset)
                .putLong(endOffset)
                .putLong(records)
                .putLong(stableOffset)
                .array();
    }
}
