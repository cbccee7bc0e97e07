package dev.weir.broker.api;

import java.util.concurrent.atomic.LongAdder;

/**
 * The record bytes that have been copied for responses and not yet sent, on all shards. Clients that do not read
 * would otherwise take the memory that lanes need. Safe to use from any thread.
 */
public final class ResponseBudget {
    private final long limitBytes;
    private final LongAdder heldBytes = new LongAdder();

    public ResponseBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** When this is 0, a fetch gets only the one batch that it is always owed. */
    public int availableBytes() {
        return (int) Math.max(0, Math.min(Integer.MAX_VALUE, limitBytes - heldBytes.sum()));
    }

    /** The batches that fetches are always owed have come to as much again, so further fetches must wait. */
    public boolean isOverdrawn() {
        return heldBytes.sum() >= 2 * limitBytes;
    }

    public void acquire(int bytes) {
        heldBytes.add(bytes);
    }

    public void release(int bytes) {
        heldBytes.add(-bytes);
    }
}
