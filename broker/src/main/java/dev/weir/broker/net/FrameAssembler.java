package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into requests, each in a buffer of its own that counts against the shard's budget. The
 * socket reads the bulk of a large request straight into that buffer.
 */
final class FrameAssembler {
    private static final int READ_BYTES = 16 * 1024;
    private static final int MIN_REQUEST_BYTES = 8;

    /** A buffer starts at twice the connection's largest request so far, so that merely claiming a size costs little. */
    private static final int MAX_FIRST_ALLOCATION_BYTES = 2 * 1024 * 1024;

    private final ByteBufAllocator allocator;
    private final RequestBudget budget;
    private final int maxRequestBytes;
    private final Queue<ByteBuf> unread = new ArrayDeque<>();
    private int size;
    private int sizeBytesRead;
    private @Nullable ByteBuf partial;
    private int firstAllocationBytes = READ_BYTES;
    private long finishedBytes;

    FrameAssembler(ByteBufAllocator allocator, RequestBudget budget, int maxRequestBytes) {
        this.allocator = allocator;
        this.budget = budget;
        this.maxRequestBytes = maxRequestBytes;
    }

    RecvByteBufAllocator receiveBuffers() {
        return new ReceiveBuffers();
    }

    /** Takes ownership of what the socket read. */
    @SuppressWarnings("ReferenceEquality")
    void received(ByteBuf bytes) {
        if (bytes == partial) {
            bytes.release();
        } else {
            unread.add(bytes);
        }
    }

    /** Returns the next whole request, or null. Give it back through {@link #release}. */
    @Nullable
    ByteBuf next(boolean ignoreBudget) throws MalformedRequestException {
        if (partial == null) {
            if (!readSize() || (!ignoreBudget && awaitsBudget())) {
                return null;
            }
            partial = allocator.directBuffer(Math.min(size, firstAllocationBytes), size);
            budget.take(partial.capacity());
        }
        ByteBuf frame = partial;
        while (frame.writerIndex() < size) {
            if (!frame.isWritable()) {
                int before = frame.capacity();
                frame.capacity((int) Math.min(size, 4L * before));
                budget.take(frame.capacity() - before);
            }
            ByteBuf source = source();
            if (source == null) {
                return null;
            }
            frame.writeBytes(source, Math.min(source.readableBytes(), frame.writableBytes()));
        }
        firstAllocationBytes = (int) Math.min(MAX_FIRST_ALLOCATION_BYTES, Math.max(firstAllocationBytes, 2L * size));
        finishedBytes += size;
        partial = null;
        size = 0;
        sizeBytesRead = 0;
        return frame;
    }

    private boolean readSize() throws MalformedRequestException {
        for (; sizeBytesRead < Integer.BYTES; sizeBytesRead++) {
            ByteBuf source = source();
            if (source == null) {
                return false;
            }
            size = size << Byte.SIZE | source.readUnsignedByte();
        }
        if (size < MIN_REQUEST_BYTES || size > maxRequestBytes) {
            throw new MalformedRequestException(
                    "a request of %d bytes is not between %d and kafka_request_max_bytes (%d)"
                            .formatted(size, MIN_REQUEST_BYTES, maxRequestBytes));
        }
        return true;
    }

    private @Nullable ByteBuf source() {
        while (!unread.isEmpty() && !unread.element().isReadable()) {
            unread.remove().release();
        }
        return unread.peek();
    }

    /** Small requests always pass, so that heartbeats and deletes get through while appends wait for the disk. */
    boolean awaitsBudget() {
        return partial == null && sizeBytesRead == Integer.BYTES && size > READ_BYTES && budget.isExhausted();
    }

    boolean holdsPartOfALargeRequest() {
        return partial != null && size > READ_BYTES;
    }

    long bytesReceived() {
        return finishedBytes + (partial == null ? 0 : partial.writerIndex());
    }

    void release(ByteBuf frame) {
        int bytes = frame.capacity();
        frame.release();
        budget.giveBack(bytes);
    }

    void close() {
        while (!unread.isEmpty()) {
            unread.remove().release();
        }
        ByteBuf abandoned = partial;
        partial = null;
        if (abandoned != null) {
            release(abandoned);
        }
    }

    private final class ReceiveBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
        @Override
        @SuppressWarnings("deprecation") // Netty declares this method with its deprecated type.
        public RecvByteBufAllocator.Handle newHandle() {
            return new MaxMessageHandle() {
                @Override
                public ByteBuf allocate(ByteBufAllocator source) {
                    ByteBuf frame = partial;
                    boolean inPlace = frame != null && source() == null && frame.writableBytes() >= READ_BYTES;
                    return inPlace ? requireNonNull(frame).retain() : source.ioBuffer(READ_BYTES);
                }

                @Override
                public int guess() {
                    return READ_BYTES;
                }
            };
        }
    }
}
