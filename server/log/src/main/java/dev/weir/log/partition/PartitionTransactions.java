package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The transactions that have records in one partition and are open or were aborted. */
final class PartitionTransactions {
    private static final int OPEN_BYTES = 5 * Long.BYTES;

    private final Map<Long, Open> oldestFirst = new LinkedHashMap<>();
    private AbortedIndex aborted = AbortedIndex.EMPTY;

    @Nullable
    Open openOf(long producerId) {
        return oldestFirst.get(producerId);
    }

    /** Where the oldest open transaction begins, or the given end if none is open. */
    long firstUnstableOffset(long endOffset) {
        return oldestFirst.isEmpty()
                ? endOffset
                : oldestFirst.values().iterator().next().firstOffset();
    }

    AbortedIndex aborted() {
        return aborted;
    }

    /** Whether a batch may follow what its producer has open: a producer is in one transaction at a time, or none. */
    boolean admits(long producerId, TransactionNumber number) {
        Open open = oldestFirst.isEmpty() ? null : openOf(producerId);
        return open == null || open.number().equals(number);
    }

    void appended(BatchHeader batch, TransactionNumber number) {
        Open added = new Open(number, batch.baseOffset(), batch.lastOffset() + 1, batch.recordCount());
        oldestFirst.merge(batch.producerId(), added, Open::followedBy);
    }

    void ended(TransactionMarker marker, long markerOffset) {
        long producerId = marker.producer().id();
        Open open = oldestFirst.remove(producerId);
        if (open != null && marker.decision() == TransactionDecision.ABORT) {
            aborted = aborted.plus(new AbortedTransaction(
                    producerId,
                    open.firstOffset(),
                    open.endOffset(),
                    open.records(),
                    markerOffset,
                    firstUnstableOffset(markerOffset + 1)));
        }
    }

    /** Call it once no aborted record is left below the offset. */
    void forgetAbortedBelow(long offset) {
        aborted = aborted.withoutMarkersBelow(offset);
    }

    void renumber(long producerId, TransactionNumber number) {
        oldestFirst.computeIfPresent(
                producerId, (id, open) -> new Open(number, open.firstOffset(), open.endOffset(), open.records()));
    }

    /** Visits the open transactions that have a record below the offset, oldest first, with their producer ids. */
    void forEachOpenBelow(long offset, BiConsumer<Long, Open> visitor) {
        oldestFirst.entrySet().stream()
                .takeWhile(open -> open.getValue().firstOffset() < offset)
                .forEach(open -> visitor.accept(open.getKey(), open.getValue()));
    }

    /** It must begin after those that are open. */
    void restoreOpen(long producerId, Open open) {
        oldestFirst.put(producerId, open);
    }

    void restoreAborted(AbortedIndex index) {
        aborted = index;
    }

    int encodedBytes() {
        return Integer.BYTES + oldestFirst.size() * OPEN_BYTES;
    }

    void writeTo(ByteBuffer out) {
        out.putInt(oldestFirst.size());
        oldestFirst.forEach((producerId, open) -> out.putLong(producerId)
                .putLong(open.number().value())
                .putLong(open.firstOffset())
                .putLong(open.endOffset())
                .putLong(open.records()));
    }

    void readFrom(ByteBuffer in) {
        oldestFirst.clear();
        for (int left = in.getInt(); left > 0; left--) {
            oldestFirst.put(
                    in.getLong(),
                    new Open(new TransactionNumber(in.getLong()), in.getLong(), in.getLong(), in.getLong()));
        }
    }

    record Open(TransactionNumber number, long firstOffset, long endOffset, long records) {
        Open followedBy(Open later) {
            return new Open(number, firstOffset, later.endOffset, records + later.records);
        }
    }
}
