package dev.weir.tier;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.StoreUnavailableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Which blocks are in the {@link SlotFile} or on their way there. The one that was used longest ago makes room. */
final class BlockCache {
    /** A block that was fetched ahead and has not been read by then no longer holds other read-ahead back. */
    private static final long UNREAD_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** A fetch that has stopped waiting for a slow download learns of its fault by asking again within this time. */
    private static final long FAULT_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final SlotFile file;
    private final LongSupplier clockNanos;
    private final Map<Key, Block> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Block, Long> unreadSince = new LinkedHashMap<>();
    private final Map<Key, Fault> faults = new LinkedHashMap<>();
    private final Deque<Integer> freeSlots = new ArrayDeque<>();

    BlockCache(SlotFile file, LongSupplier clockNanos) {
        this.file = file;
        this.clockNanos = clockNanos;
    }

    /** The block stays until {@link #unpin}. If nobody has asked for it yet, it is passed on to be downloaded. */
    synchronized Block pin(ArchivedObject object, int number, Consumer<Block> download) {
        Key key = new Key(object, number);
        forgetOldFaults();
        Fault fault = faults.get(key);
        Block block = fault != null ? fault.block() : oldestFirst.get(key);
        if (block == null) {
            block = new Block(key);
            oldestFirst.put(key, block);
            download.accept(block);
        }
        unreadSince.remove(block);
        block.pins++;
        return block;
    }

    private void forgetOldFaults() {
        long nowNanos = clockNanos.getAsLong();
        Iterator<Fault> oldest = faults.values().iterator();
        while (oldest.hasNext() && nowNanos - oldest.next().atNanos() > FAULT_NANOS) {
            oldest.remove();
        }
    }

    synchronized void unpin(Block block) {
        block.pins--;
        notifyAll();
    }

    /**
     * The first unbroken run of blocks in [from, to) that nobody has asked for, which the caller must download. There is
     * none if it would push out other blocks that were fetched ahead.
     */
    synchronized List<Block> claim(ArchivedObject object, int from, int to) {
        long nowNanos = clockNanos.getAsLong();
        Iterator<Long> times = unreadSince.values().iterator();
        while (times.hasNext() && nowNanos - times.next() > UNREAD_NANOS) {
            times.remove();
        }
        List<Block> run = new ArrayList<>();
        boolean hasRoom = unreadSince.size() + to - from <= file.capacity() / 2;
        for (int number = from; hasRoom && number < to; number++) {
            Key key = new Key(object, number);
            if (!oldestFirst.containsKey(key)) {
                Block block = new Block(key);
                oldestFirst.put(key, block);
                unreadSince.put(block, nowNanos);
                run.add(block);
            } else if (!run.isEmpty()) {
                break;
            }
        }
        return run;
    }

    void fill(Block block, ByteBuffer content) throws IOException {
        int slot = takeSlot();
        try {
            file.write(slot, content);
        } catch (IOException failure) {
            giveBack(slot);
            throw failure;
        }
        filled(block, slot);
    }

    private synchronized void filled(Block block, int slot) {
        block.slot.complete(slot);
        notifyAll();
    }

    private synchronized void giveBack(int slot) {
        freeSlots.push(slot);
        notifyAll();
    }

    /** A block that is there is pinned only for the length of a copy, so the wait is short. */
    private synchronized int takeSlot() throws IOException {
        while (true) {
            int slot = freeSlots.isEmpty() ? file.grow() : freeSlots.pop();
            if (slot >= 0) {
                return slot;
            }
            for (Iterator<Block> blocks = oldestFirst.values().iterator(); blocks.hasNext(); ) {
                Block block = blocks.next();
                if (block.pins == 0 && block.slot.isDone()) {
                    blocks.remove();
                    unreadSince.remove(block);
                    return block.slot.join();
                }
            }
            try {
                wait();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
        }
    }

    /** Does nothing to a block that has been filled. A later read of any other tries again. */
    synchronized void fail(Block block, Throwable cause) {
        if (block.slot.completeExceptionally(cause)) {
            oldestFirst.remove(block.key);
            unreadSince.remove(block);
            if (!(cause instanceof StoreUnavailableException)) {
                faults.putIfAbsent(block.key, new Fault(block, clockNanos.getAsLong()));
            }
        }
    }

    private record Fault(Block block, long atNanos) {}

    private record Key(ArchivedObject object, int number) {}

    static final class Block {
        /** Completes once the block is there. */
        final CompletableFuture<Integer> slot = new CompletableFuture<>();

        private final Key key;
        private int pins;

        private Block(Key key) {
            this.key = key;
        }

        ArchivedObject object() {
            return key.object();
        }

        int number() {
            return key.number();
        }
    }
}
