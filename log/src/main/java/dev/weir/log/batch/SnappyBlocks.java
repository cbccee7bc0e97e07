package dev.weir.log.batch;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.xerial.snappy.Snappy;

/** Decompresses snappy from a heap buffer into a borrowed one. The library's own stream allocates two for each batch. */
final class SnappyBlocks extends InputStream {
    private static final int LEAST_ROOM_BYTES = 64 * 1024;
    private static final int MOST_BORROWED_BYTES = 1024 * 1024;
    private static final ByteBuffer NO_ROOM = ByteBuffer.allocate(0);

    private final SnappyFraming blocks;
    private ByteBuffer room = NO_ROOM;
    private int at;
    private int limit;

    SnappyBlocks(ByteBuffer stream) {
        blocks = new SnappyFraming(stream);
    }

    @Override
    public int read() throws IOException {
        return hasMore() ? room.get(at++) & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && !hasMore()) {
            return -1;
        }
        int step = Math.min(length, limit - at);
        room.get(at, into, offset, step);
        at += step;
        return step;
    }

    private boolean hasMore() throws IOException {
        for (ByteBuffer block; at == limit && (block = blocks.nextBlock()) != null; ) {
            int needed = Snappy.uncompressedLength(block.array(), block.arrayOffset(), block.limit());
            if (needed < 0) {
                throw new IOException("a snappy block claims to hold more than 2 GB");
            }
            if (room.capacity() < needed) {
                close();
                // The supplier keeps a buffer of each size that it is asked for.
                room = needed > MOST_BORROWED_BYTES
                        ? ByteBuffer.allocate(needed)
                        : CodecBuffers.ofThisThread()
                                .get(2 * Integer.highestOneBit(Math.max(LEAST_ROOM_BYTES, needed) - 1));
            }
            at = 0;
            limit = Snappy.uncompress(block.array(), block.arrayOffset(), block.limit(), room.array(), 0);
        }
        return at < limit;
    }

    @Override
    public void close() {
        if (room.capacity() > 0 && room.capacity() <= MOST_BORROWED_BYTES) {
            CodecBuffers.ofThisThread().release(room);
        }
        room = NO_ROOM;
    }
}
