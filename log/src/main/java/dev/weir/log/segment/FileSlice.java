package dev.weir.log.segment;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Whole batches in a file, which stays readable until this is closed, even if it is deleted. Close it once. */
public final class FileSlice implements AutoCloseable {
    private final FileCache.Lease file;
    private final int position;
    private final Span span;

    FileSlice(FileCache.Lease file, int position, Span span) {
        this.file = file;
        this.position = position;
        this.span = span;
    }

    public int position() {
        return position;
    }

    public Span span() {
        return span;
    }

    /** Blocks. The buffer must have room for exactly the span. */
    public void copy(ByteBuffer into) throws IOException {
        file.read(into, position);
    }

    /** Blocks until the span is in the page cache. Returns null if the file cannot be sent without a copy. */
    public @Nullable FileChannel prepareToSend() throws IOException {
        return file.handle().prepareToSend(position, span.sizeInBytes());
    }

    /** Does not block. */
    @Override
    public void close() {
        file.close();
    }
}
