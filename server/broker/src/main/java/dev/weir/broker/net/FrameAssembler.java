package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ClientLogin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.IntSupplier;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into requests, each in a buffer of its own that counts against the shard's budget. The
 * socket reads the bulk of a large request straight into that buffer.
 */
final class FrameAssembler {
    private static final int READ_BYTES = 16 * 1024;
    private static final int MAX_BYTES_BEFORE_LOGIN = READ_BYTES;

    /** Only Produce is read in place. Any other request is copied to the heap, field by field. */
    private static final int MAX_BYTES_WITHOUT_RECORDS = 16 * 1024 * 1024;

    /** A buffer starts at twice the connection's largest request so far, so that merely claiming a size costs little. */
    private static final int MAX_FIRST_ALLOCATION_BYTES = 2 * 1024 * 1024;

    private final ByteBufAllocator allocator;
    private final RequestBudget budget;
    private final IntSupplier maxRequestBytes;
    private final ClientLogin login;
    private final Queue<ByteBuf> unread = new ArrayDeque<>();
    private int size;
    private int sizeBytesRead;
    private @Nullable ByteBuf partial;
    private int firstAllocationBytes = READ_BYTES;
    private long finishedBytes;
    private boolean awaitsGrowth;

    FrameAssembler(ByteBufAllocator allocator, RequestBudget budget, IntSupplier maxRequestBytes, ClientLogin login) {
        this.login = login;
        this.allocator = allocator;
        this.budget = budget;
        this.maxRequestBytes = maxRequestBytes;
    }

    RecvByteBufAllocator receiveBuffers() {
        return new ReceiveBuffers();
    }

    /** Takes ownership of what the socket read. */
    @SuppressWarnings("ReferenceEquality")
    void onReceived(ByteBuf bytes) {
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
            budget.acquire(partial.capacity());
        }
        ByteBuf frame = partial;
        while (frame.writerIndex() < size) {
            if (!frame.isWritable()) {
                checkSizeFor(RequestDecoder.apiKeyOf(frame));
                awaitsGrowth = !ignoreBudget && !budget.mayGrow(frame);
                if (awaitsGrowth) {
                    return null;
                }
                int before = frame.capacity();
                frame.capacity((int) Math.min(size, 4L * before));
                budget.acquire(frame.capacity() - before);
            }
            ByteBuf source = nextUnreadBuffer();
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
            ByteBuf source = nextUnreadBuffer();
            if (source == null) {
                return false;
            }
            size = size << Byte.SIZE | source.readUnsignedByte();
        }
        if (size > MAX_BYTES_BEFORE_LOGIN && !login.isComplete()) {
            throw new MalformedRequestException("a request of %d bytes is over the limit of %d before authentication"
                    .formatted(size, MAX_BYTES_BEFORE_LOGIN));
        }
        if (size < 1 || size > maxRequestBytes.getAsInt()) {
            throw new MalformedRequestException(
                    "a request of %d bytes is not between 1 and kafka_request_max_bytes (%d)"
                            .formatted(size, maxRequestBytes.getAsInt()));
        }
        return true;
    }

    private void checkSizeFor(short apiKey) throws MalformedRequestException {
        if (size > MAX_BYTES_WITHOUT_RECORDS && apiKey != ApiKeys.PRODUCE.id) {
            throw new MalformedRequestException("a request of %d bytes is over the limit of %d for any API but Produce"
                    .formatted(size, MAX_BYTES_WITHOUT_RECORDS));
        }
    }

    private @Nullable ByteBuf nextUnreadBuffer() {
        while (!unread.isEmpty() && !unread.element().isReadable()) {
            unread.remove().release();
        }
        return unread.peek();
    }

    /** Small requests always pass, so that heartbeats and deletes get through while appends wait for the disk. */
    boolean awaitsBudget() {
        return partial == null && sizeBytesRead == Integer.BYTES && size > READ_BYTES && budget.isExhausted();
    }

    boolean awaitsGrowth() {
        return awaitsGrowth;
    }

    boolean holdsPartOfARequest() {
        return partial != null;
    }

    long bytesReceived() {
        return finishedBytes + (partial == null ? 0 : partial.writerIndex());
    }

    void release(ByteBuf frame) {
        int bytes = frame.capacity();
        frame.release();
        budget.releaseRequest(frame, bytes);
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
                    boolean inPlace =
                            frame != null && nextUnreadBuffer() == null && frame.writableBytes() >= READ_BYTES;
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
