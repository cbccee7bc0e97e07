package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import java.nio.ByteBuffer;

/** Batches that are still in the tail buffer. Valid only during the loop task that obtained it. */
public final class MemoryRead implements SegmentRead {
    private final TailBuffer.Chunks tail;
    private final Gathered gathered;
    private final long offset;
    private final long firstOffset;
    private final int first;
    private final int end;

    MemoryRead(TailBuffer.Chunks tail, Gathered gathered, long gatheredFrom, long offset, long limitOffset) {
        this.tail = tail;
        this.gathered = gathered;
        this.offset = offset;
        first = gathered.batchHolding(offset);
        firstOffset = first == 0 ? gatheredFrom : gathered.endOffset(first - 1);
        end = gathered.batchHolding(limitOffset);
    }

    /** Chooses the batches that fit; with {@code atLeastOne}, the first is taken whatever its size. */
    public Span measure(int maxBytes, boolean atLeastOne) {
        int bytes = 0;
        int batch = first;
        while (batch < end && ((long) bytes + gathered.size(batch) <= maxBytes || (atLeastOne && batch == first))) {
            bytes += gathered.size(batch++);
        }
        long nextOffset = batch == first ? offset : gathered.endOffset(batch - 1);
        return new Span(bytes, gathered.size(first), firstOffset, nextOffset, batch < end);
    }

    /** The base offset of the batch that holds the offset. */
    public long firstOffset() {
        return firstOffset;
    }

    /** A copy on the heap, which any thread may have. */
    public BatchHeader firstBatch() {
        ByteBuffer bytes = ByteBuffer.allocate(gathered.size(first));
        tail.copy(gathered.address(first), gathered.size(first), bytes);
        return new BatchHeader(bytes.flip(), 0);
    }

    public void copy(Span span, ByteBuffer into) {
        for (int batch = first, bytes = 0; bytes < span.sizeInBytes(); bytes += gathered.size(batch++)) {
            tail.copy(gathered.address(batch), gathered.size(batch), into);
        }
    }
}
