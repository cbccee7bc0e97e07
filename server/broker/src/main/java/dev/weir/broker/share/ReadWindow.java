package dev.weir.broker.share;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.BatchRemainder;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.MemoryRead;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checked batches on the heap, from which several consumers are served in turn. It has every batch that holds an offset in its range. */
final class ReadWindow {
    private final List<BatchHeader> batches = new ArrayList<>();
    private final int sizeInBytes;
    private final long firstOffset;
    private final long endOffset;
    private final Origin origin;

    /** The partition as it was when the read began. */
    record Origin(long offset, long startOffset, long visibleEndOffset, int fileVersion) {
        boolean isOutdatedIn(PartitionLog log) {
            return log.fileVersion() != fileVersion || log.startOffset() != startOffset;
        }
    }

    private ReadWindow(ByteBuffer bytes, long endOffset, Origin origin) {
        this.origin = origin;
        this.endOffset = endOffset;
        sizeInBytes = bytes.limit();
        for (int at = 0; at < sizeInBytes; at += batches.get(batches.size() - 1).sizeInBytes()) {
            batches.add(new BatchHeader(bytes, at));
        }
        firstOffset = batches.isEmpty()
                ? origin.offset()
                : Math.min(origin.offset(), batches.get(0).baseOffset());
        invariant(endOffset > origin.offset(), "a read made no progress");
    }

    /** For a read whose first batch has no deleted records. */
    static ReadWindow of(MemoryRead memory, int maxBytes, Origin origin) {
        BatchSpan span = memory.measure(maxBytes, true);
        ByteBuffer bytes = ByteBuffer.allocate(span.sizeInBytes());
        memory.copy(span, bytes);
        return new ReadWindow(bytes.clear(), span.nextOffset(), origin);
    }

    /** Blocks. */
    static ReadWindow of(FileRead file, int maxBytes, Origin origin) throws IOException {
        try (FileSlice slice = file.locate(maxBytes, true)) {
            if (slice.hasRecords() && slice.span().firstOffset() < origin.startOffset()) {
                return ofRemainder(slice.firstBatch(), origin);
            }
            ByteBuffer bytes = ByteBuffer.allocate(slice.span().sizeInBytes());
            slice.copy(bytes);
            return new ReadWindow(bytes.clear(), slice.span().nextOffset(), origin);
        }
    }

    /** Leaves out the deleted records of a batch that the start offset cuts, which may mean decompressing it. */
    static ReadWindow ofRemainder(BatchHeader cut, Origin origin) throws IOException {
        BatchHeader remainder = BatchRemainder.of(cut, origin.startOffset());
        return new ReadWindow(
                remainder == null ? ByteBuffer.allocate(0) : remainder.bytes(), cut.lastOffset() + 1, origin);
    }

    /** After a compaction the partition no longer knows which of these batches were aborted. */
    boolean serves(long offset, PartitionLog log) {
        return offset >= firstOffset && offset < endOffset && !origin.isOutdatedIn(log);
    }

    int sizeInBytes() {
        return sizeInBytes;
    }

    long endOffset() {
        return endOffset;
    }

    /** Whether it has all that was visible when it was read. */
    boolean reachedEnd() {
        return endOffset >= origin.visibleEndOffset();
    }

    int bytesFrom(long offset) {
        BatchHeader batch = batchFrom(offset);
        return batch == null ? 0 : sizeInBytes - batch.start();
    }

    /** The batch that holds the offset, or else the next one. */
    @Nullable
    BatchHeader batchFrom(long offset) {
        int low = 0;
        int high = batches.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (batches.get(middle).lastOffset() < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < batches.size() ? batches.get(low) : null;
    }
}
