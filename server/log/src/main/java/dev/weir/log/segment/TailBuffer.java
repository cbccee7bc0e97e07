package dev.weir.log.segment;

import dev.weir.log.disk.DirectMemory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A lane's most recent batches in direct memory, in the order of their appends. An address counts every byte that was
 * ever appended, so it is never reused.
 */
final class TailBuffer {
    private final int chunkBytes;
    private final Deque<ByteBuffer> freeChunks = new ArrayDeque<>();
    private Chunks chunks;
    private long startAddress;
    private long endAddress;

    TailBuffer(int chunkBytes) {
        this.chunkBytes = chunkBytes;
        chunks = new Chunks(List.of(), 0, chunkBytes);
    }

    long endAddress() {
        return endAddress;
    }

    long heldBytes() {
        return endAddress - startAddress;
    }

    /** What is held now. Another thread may read it until that part is released. */
    Chunks chunks() {
        return chunks;
    }

    void append(ByteBuffer bytes) {
        for (int from = bytes.position(); from < bytes.limit(); ) {
            int used = (int) (endAddress % chunkBytes);
            if (used == 0) {
                chunks = chunks.plus(freeChunks.isEmpty() ? DirectMemory.allocate(chunkBytes) : freeChunks.pop());
            }
            int length = Math.min(bytes.limit() - from, chunkBytes - used);
            chunks.at(endAddress).put(used, bytes, from, length);
            from += length;
            endAddress += length;
        }
    }

    void releaseBelow(long address) {
        startAddress = address;
        int released = (int) (address / chunkBytes - chunks.firstNumber());
        List<ByteBuffer> held = chunks.buffers();
        held.subList(0, released).forEach(freeChunks::push);
        chunks = new Chunks(List.copyOf(held.subList(released, held.size())), address / chunkBytes, chunkBytes);
    }

    /** An immutable list of consecutive chunks. Only absolute reads and writes are used on them. */
    record Chunks(List<ByteBuffer> buffers, long firstNumber, int chunkBytes) {
        private Chunks plus(ByteBuffer chunk) {
            List<ByteBuffer> more = new ArrayList<>(buffers);
            more.add(chunk);
            return new Chunks(more, firstNumber, chunkBytes);
        }

        private ByteBuffer at(long address) {
            return buffers.get((int) (address / chunkBytes - firstNumber));
        }

        /** As much of the range as lies in one chunk. */
        ByteBuffer contiguous(long address, int length) {
            int from = (int) (address % chunkBytes);
            return at(address).slice(from, Math.min(length, chunkBytes - from));
        }

        void copy(long address, int length, ByteBuffer into) {
            for (int done = 0; done < length; ) {
                int from = (int) ((address + done) % chunkBytes);
                int part = Math.min(length - done, chunkBytes - from);
                into.put(into.position(), at(address + done), from, part).position(into.position() + part);
                done += part;
            }
        }
    }
}
