package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The bytes that one pipeline may hold. Inputs charge it from their own threads. */
public final class ByteBudget {
    /** Roughly what the objects around one message take, so that tiny messages are bounded too. */
    public static final int OVERHEAD_BYTES = 400;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public ByteBudget(long limit) {
        this.limit = limit;
    }

    public static long weigh(List<Message> messages) {
        long bytes = 0;
        for (int i = 0; i < messages.size(); i++) {
            bytes += messages.get(i).bytes().length + OVERHEAD_BYTES;
        }
        return bytes;
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.get();
    }

    public void add(long bytes) {
        used.addAndGet(bytes);
    }

    /**
     * A partition's share is twice what is still free. One alone can use two thirds of the budget, and however many are
     * stuck, they stop short of all of it and leave room for those that move.
     */
    public boolean hasRoomFor(long partitionBytes) {
        return partitionBytes < 2 * (limit - used.get());
    }
}
