package dev.weir.broker.fetch;

import dev.weir.broker.api.RecordParts;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.segment.FileSlice;
import dev.weir.log.segment.MemoryRead;
import io.netty.buffer.ByteBuf;
import io.netty.channel.DefaultFileRegion;
import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** Consecutive whole batches of one partition, ready to be sent. */
sealed interface RecordChunk {
    /** Below this, a copy costs less than the extra system call and keeps no file open. */
    int SENDFILE_BYTES = 32 * 1024;

    BatchSpan span();

    void writeTo(RecordParts.Sink sink, int length);

    void release();

    static RecordChunk of(MemoryRead read, BatchSpan span, FetchContext context) {
        ByteBuf buffer = context.buffers().take(span.sizeInBytes());
        read.copy(span, buffer.internalNioBuffer(0, span.sizeInBytes()));
        return new Buffered(span, buffer.writerIndex(span.sizeInBytes()), context.responses());
    }

    static RecordChunk of(BatchHeader batch, BatchSpan span, FetchContext context) {
        ByteBuf buffer = context.buffers().take(span.sizeInBytes());
        return new Buffered(
                span, buffer.writeBytes(batch.bytes().slice(batch.start(), span.sizeInBytes())), context.responses());
    }

    /** Blocks, and takes ownership of the slice. {@code buffered} has its bytes if it has read them already. */
    static RecordChunk of(FileSlice slice, @Nullable ByteBuf buffered, FetchContext context) throws IOException {
        int size = slice.span().sizeInBytes();
        // Only the span counts against the budget, so a buffer that is much larger is not kept.
        if (buffered != null && size >= buffered.capacity() / 2) {
            slice.close();
            return new Buffered(slice.span(), buffered.writerIndex(size).retain(), context.responses());
        }
        FileChannel channel = null;
        ByteBuf buffer = null;
        try {
            channel = size >= SENDFILE_BYTES ? slice.prepareToSend() : null;
            if (channel != null) {
                return new InFile(slice, channel);
            }
            buffer = context.buffers().take(size);
            slice.copy(buffer.nioBuffer(0, size));
            return new Buffered(slice.span(), buffer.writerIndex(size).retain(), context.responses());
        } finally {
            if (channel == null) {
                slice.close();
            }
            if (buffer != null) {
                buffer.release();
            }
        }
    }

    record Buffered(BatchSpan span, ByteBuf buffer, ResponseBudget budget) implements RecordChunk {
        public Buffered {
            budget.acquire(span.sizeInBytes());
        }

        @Override
        public void writeTo(RecordParts.Sink sink, int length) {
            sink.bytes(buffer, length);
        }

        @Override
        public void release() {
            budget.release(span.sizeInBytes());
            buffer.release();
        }
    }

    /** Sent by sendfile, from pages that were brought in off the loop. */
    final class InFile implements RecordChunk {
        private final FileSlice slice;
        private final FileChannel channel;
        private boolean sent;

        private InFile(FileSlice slice, FileChannel channel) {
            this.slice = slice;
            this.channel = channel;
        }

        @Override
        public BatchSpan span() {
            return slice.span();
        }

        @Override
        public void writeTo(RecordParts.Sink sink, int length) {
            sent = true;
            sink.file(new DefaultFileRegion(channel, slice.position(), length) {
                @Override
                protected void deallocate() {
                    // The channel is the file cache's, so it stays open.
                    slice.close();
                }
            });
        }

        @Override
        public void release() {
            if (!sent) {
                slice.close();
            }
        }
    }
}
