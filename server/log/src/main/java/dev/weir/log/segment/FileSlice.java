package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Whole batches that have just been checked, in a file which stays readable until this is closed, even if it is deleted. Close it once. */
public final class FileSlice implements AutoCloseable {
    private final FileCache.Lease file;
    private final int position;
    private final BatchSpan span;
    private final boolean firstHasGaps;
    private final boolean firstIsEmpty;
    private final @Nullable ByteBuffer copy;

    FileSlice(
            FileCache.Lease file,
            int position,
            BatchSpan span,
            boolean firstHasGaps,
            boolean firstIsEmpty,
            @Nullable ByteBuffer copy) {
        this.copy = copy;
        this.file = file;
        this.position = position;
        this.span = span;
        this.firstHasGaps = firstHasGaps;
        this.firstIsEmpty = firstIsEmpty;
    }

    public int position() {
        return position;
    }

    public BatchSpan span() {
        return span;
    }

    /** False if it has no batch, or only one that takes up an offset. */
    public boolean hasRecords() {
        return span.sizeInBytes() > 0 && !firstIsEmpty;
    }

    /** Whether compaction has taken records from the first batch. */
    public boolean beginsWithGaps() {
        return firstHasGaps;
    }

    /** A copy on the heap. Blocks. */
    public BatchHeader firstBatch() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(span.firstBatchBytes());
        copy(bytes);
        return new BatchHeader(bytes.flip(), 0);
    }

    /** Blocks. The buffer must have room for exactly the span. */
    public void copy(ByteBuffer into) throws IOException {
        if (copy != null) {
            into.put(copy.slice(0, into.remaining()));
        } else {
            file.read(into, position);
        }
    }

    /** Whether it is already at the start of the buffer that was asked for when it was located. */
    public boolean isBuffered() {
        return copy != null;
    }

    /** Checking the span has brought it into the page cache. Returns null if the file cannot be sent without a copy. */
    public @Nullable FileChannel prepareToSend() throws IOException {
        return file.handle().prepareToSend(position, 0);
    }

    /** Does not block. */
    @Override
    public void close() {
        file.close();
    }
}
