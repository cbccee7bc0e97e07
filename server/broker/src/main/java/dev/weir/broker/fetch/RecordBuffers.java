package dev.weir.broker.fetch;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledDirectByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Buffers for the records of responses. Netty's pool frees its memory whenever a large response has left, and a consumer that
 * catches up would wait each time for as much to be cleared. So a few large buffers are kept. Safe to use from any thread.
 */
public final class RecordBuffers {
    /** What clients ask of a partition by default, and the header of the batch after that. */
    static final int KEPT_BUFFER_BYTES = (1 << 20) + 4096;

    private static final int MOST_KEPT = 32;

    private final ByteBufAllocator allocator;
    private final Deque<ByteBuffer> idle = new ArrayDeque<>();
    private int unmade;

    /** What is kept stays within a quarter of the bytes that responses may hold. */
    public RecordBuffers(ByteBufAllocator allocator, long responseBytes) {
        this.allocator = allocator;
        unmade = (int) Math.min(MOST_KEPT, responseBytes / 4 / KEPT_BUFFER_BYTES);
    }

    /** An empty buffer with room for at least the size. */
    public ByteBuf take(int size) {
        ByteBuffer memory = size > KEPT_BUFFER_BYTES / 2 && size <= KEPT_BUFFER_BYTES ? keptMemory() : null;
        return memory == null ? allocator.directBuffer(size) : new KeptBuffer(memory).clear();
    }

    private @Nullable ByteBuffer keptMemory() {
        synchronized (this) {
            if (!idle.isEmpty() || unmade == 0) {
                return idle.poll();
            }
            unmade--;
        }
        return ByteBuffer.allocateDirect(KEPT_BUFFER_BYTES);
    }

    private synchronized void giveBack(ByteBuffer memory) {
        idle.push(memory);
    }

    private final class KeptBuffer extends UnpooledDirectByteBuf {
        private final ByteBuffer memory;

        KeptBuffer(ByteBuffer memory) {
            super(allocator, memory.duplicate(), KEPT_BUFFER_BYTES);
            this.memory = memory;
        }

        @Override
        protected void deallocate() {
            super.deallocate();
            giveBack(memory);
        }
    }
}
