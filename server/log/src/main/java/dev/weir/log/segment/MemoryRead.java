package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import java.nio.ByteBuffer;

/** Batches that are still in the tail buffer. Valid only during the loop task that obtained it. */
public final class MemoryRead implements SegmentRead {
    private final TailBuffer.Chunks tail;
    private final UnflushedBatches unflushed;
    private final long offset;
    private final long firstOffset;
    private final int first;
    private final int end;

    MemoryRead(TailBuffer.Chunks tail, UnflushedBatches unflushed, long gatheredFrom, long offset, long limitOffset) {
        this.tail = tail;
        this.unflushed = unflushed;
        this.offset = offset;
        first = unflushed.batchHolding(offset);
        firstOffset = first == 0 ? gatheredFrom : unflushed.endOffset(first - 1);
        end = unflushed.batchHolding(limitOffset);
    }

    /** Chooses the batches that fit; with {@code atLeastOne}, the first is taken whatever its size. */
    public BatchSpan measure(int maxBytes, boolean atLeastOne) {
        int bytes = 0;
        int batch = first;
        while (batch < end && ((long) bytes + unflushed.size(batch) <= maxBytes || (atLeastOne && batch == first))) {
            bytes += unflushed.size(batch++);
        }
        long nextOffset = batch == first ? offset : unflushed.endOffset(batch - 1);
        return new BatchSpan(bytes, unflushed.size(first), firstOffset, nextOffset, batch < end);
    }

    /** The base offset of the batch that holds the offset. */
    public long firstOffset() {
        return firstOffset;
    }

    /** A copy on the heap, which any thread may have. */
    public BatchHeader firstBatch() {
        ByteBuffer bytes = ByteBuffer.allocate(unflushed.size(first));
        tail.copy(unflushed.address(first), unflushed.size(first), bytes);
        return new BatchHeader(bytes.flip(), 0);
    }

    public void copy(BatchSpan span, ByteBuffer into) {
        for (int batch = first, bytes = 0; bytes < span.sizeInBytes(); bytes += unflushed.size(batch++)) {
            tail.copy(unflushed.address(batch), unflushed.size(batch), into);
        }
    }
}
