package dev.weir.log.segment;

import dev.weir.log.disk.FilePlace;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The end of a segment that is not in its files yet: where its batches are in the tail buffer, and its index rows. */
final class UnflushedBatches {
    private long[] addresses = new long[2];
    private long[] endOffsets = new long[2];
    private int[] sizes = new int[2];
    private @Nullable FilePlace[] places = new FilePlace[2];
    private int count;
    private ByteBuffer rows = ByteBuffer.allocate(IndexRow.BYTES);

    void addBatch(long address, int size, long endOffset, @Nullable FilePlace place) {
        if (count == addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * count);
            endOffsets = Arrays.copyOf(endOffsets, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
            places = Arrays.copyOf(places, 2 * count);
        }
        addresses[count] = address;
        endOffsets[count] = endOffset;
        places[count] = place;
        sizes[count++] = size;
    }

    void addRow(IndexRow row) {
        if (!rows.hasRemaining()) {
            rows = ByteBuffer.allocate(2 * rows.capacity()).put(rows.flip());
        }
        row.writeTo(rows);
    }

    int count() {
        return count;
    }

    long address(int batch) {
        return addresses[batch];
    }

    int size(int batch) {
        return sizes[batch];
    }

    @Nullable
    FilePlace place(int batch) {
        return places[batch];
    }

    long endOffset(int batch) {
        return endOffsets[batch];
    }

    int batchHolding(long offset) {
        int found = Arrays.binarySearch(endOffsets, 0, count, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    ByteBuffer rows() {
        return rows.slice(0, rows.position());
    }

    /** What is here now. Later additions go past it or into new arrays, so another thread may read it. */
    UnflushedBatches snapshot() {
        UnflushedBatches copy = new UnflushedBatches();
        copy.addresses = addresses;
        copy.endOffsets = endOffsets;
        copy.sizes = sizes;
        copy.places = places;
        copy.count = count;
        copy.rows = rows.duplicate();
        return copy;
    }

    /** What was added after the snapshot, or null if nothing was. */
    @Nullable
    UnflushedBatches since(UnflushedBatches snapshot) {
        if (snapshot.count == count) {
            return null;
        }
        UnflushedBatches rest = new UnflushedBatches();
        for (int batch = snapshot.count; batch < count; batch++) {
            rest.addBatch(addresses[batch], sizes[batch], endOffsets[batch], places[batch]);
        }
        int rowBytes = rows.position() - snapshot.rows.position();
        rest.rows = ByteBuffer.allocate(rowBytes + IndexRow.BYTES).put(rows.slice(snapshot.rows.position(), rowBytes));
        return rest;
    }
}
