package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import org.junit.jupiter.api.Test;

class RecordBuffersTest {
    private static final int SIZE = 1 << 20;

    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    private final RecordBuffers buffers = new RecordBuffers(allocator, 4L * RecordBuffers.KEPT_BUFFER_BYTES);

    @Test
    void memoryIsUsedAgainOnlyOnceEverySliceOfItHasBeenSent() {
        ByteBuf first = buffers.take(SIZE).writeLong(7);
        ByteBuf sending = first.retainedSlice();
        first.release();

        ByteBuf second = buffers.take(SIZE).writeLong(8);
        assertThat(sending.getLong(0)).isEqualTo(7);
        assertThat(allocator.metric().usedDirectMemory()).as("only one is kept").isEqualTo(SIZE);
        second.release();
        sending.release();

        ByteBuf third = buffers.take(SIZE);
        assertThat(third.readableBytes()).isZero();
        assertThat(third.getLong(0)).as("the same memory").isEqualTo(7);
        assertThat(allocator.metric().usedDirectMemory()).isZero();
    }

    @Test
    void aSmallOrHugeResponseGetsABufferOfItsOwnSize() {
        for (int size : new int[] {100, 2 * SIZE}) {
            ByteBuf buffer = buffers.take(size);
            assertThat(buffer.capacity()).isEqualTo(size);
            buffer.release();
        }
    }
}
