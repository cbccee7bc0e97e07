package dev.weir.log.batch;

import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.common.record.internal.CompressionType;

/**
 * The timestamps inside the compressed batches that producers sent last, noted while those were decompressed to be checked.
 * Most commits lie in such a batch, and decompressing one for each would be most of a lag report's cost. It is only a cache:
 * the oldest entries are overwritten, and nothing is stored. Safe to use from any thread.
 *
 * <p>A batch is known by its CRC and all the header fields that the CRC covers, so an entry needs no offset, and cannot go stale
 * when a log is cut or compacted.
 */
public final class RecentTimes {
    /** Smaller batches are quick to decompress, and would crowd out the others. */
    static final int LEAST_BATCH_BYTES = 512;

    private static final int KEY_BYTES = BatchHeader.BYTES - BatchHeader.CRC_AT;
    private static final int PREFIX_BYTES = KEY_BYTES + Integer.BYTES;
    private static final int RING_BYTES_PER_SLOT = 64;
    private static final int SLOTS_TRIED = 4;

    private final ReentrantLock lock = new ReentrantLock();
    private final int capacity;

    /** Entries of a key, a length and the runs. Empty until the first is made. */
    private ByteBuffer ring = ByteBuffer.allocate(0);

    /** The addresses of entries, at or soon after the place that their CRC gives. */
    private long[] slots = {};

    /** Addresses count on round the ring. They begin a lap in, so that 0 is one that has been overwritten. */
    private long nextAddress;

    /** It takes an eighth more than this much of the heap. */
    public RecentTimes(int capacityBytes) {
        capacity = Math.max(capacityBytes, PREFIX_BYTES + TimeRuns.MOST_BYTES);
        nextAddress = capacity + 1L;
    }

    /** The batch must be as it will be stored, but for its offset and epoch. It never waits, so a loop may call it. */
    public void note(BatchHeader batch, TimeRuns times) {
        ByteBuffer runs = isWorthNoting(batch) ? times.encoded() : null;
        if (runs != null && lock.tryLock()) {
            try {
                put(batch, runs);
            } finally {
                lock.unlock();
            }
        }
    }

    private static boolean isWorthNoting(BatchHeader batch) {
        return batch.codecId() != CompressionType.NONE.id && batch.sizeInBytes() >= LEAST_BATCH_BYTES;
    }

    private void put(BatchHeader batch, ByteBuffer runs) {
        if (slots.length == 0) {
            ring = ByteBuffer.allocate(capacity);
            slots = new long[capacity / RING_BYTES_PER_SLOT + SLOTS_TRIED];
        }
        int size = PREFIX_BYTES + runs.remaining();
        int toEnd = capacity - placeOf(nextAddress);
        long address = size <= toEnd ? nextAddress : nextAddress + toEnd;
        nextAddress = address + size;
        int at = placeOf(address);
        ring.put(at, batch.bytes(), batch.start() + BatchHeader.CRC_AT, KEY_BYTES)
                .putInt(at + KEY_BYTES, runs.remaining())
                .put(at + PREFIX_BYTES, runs, 0, runs.remaining());
        int first = firstSlotOf(batch);
        int oldest = first;
        for (int slot = first + 1; slot < first + SLOTS_TRIED; slot++) {
            oldest = slots[slot] < slots[oldest] ? slot : oldest;
        }
        slots[oldest] = address;
    }

    /** Copies the batch's runs to the start of a buffer of {@link TimeRuns#MOST_BYTES}, if they are known. */
    boolean recall(BatchHeader batch, ByteBuffer into) {
        if (!isWorthNoting(batch)) {
            return false;
        }
        lock.lock();
        try {
            int first = firstSlotOf(batch);
            for (int slot = first; slot < Math.min(first + SLOTS_TRIED, slots.length); slot++) {
                int at = placeOf(slots[slot]);
                if (nextAddress - slots[slot] <= capacity && hasKeyOf(batch, at)) {
                    into.put(0, ring, at + PREFIX_BYTES, ring.getInt(at + KEY_BYTES));
                    return true;
                }
            }
            return false;
        } finally {
            lock.unlock();
        }
    }

    private boolean hasKeyOf(BatchHeader batch, int at) {
        for (int i = 0; i < KEY_BYTES; i += Integer.BYTES) {
            if (ring.getInt(at + i) != batch.bytes().getInt(batch.start() + BatchHeader.CRC_AT + i)) {
                return false;
            }
        }
        return true;
    }

    private int placeOf(long address) {
        return (int) (address % capacity);
    }

    private int firstSlotOf(BatchHeader batch) {
        return Integer.remainderUnsigned(batch.crc(), capacity / RING_BYTES_PER_SLOT);
    }
}
