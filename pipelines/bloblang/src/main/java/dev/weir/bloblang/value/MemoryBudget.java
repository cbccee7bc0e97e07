package dev.weir.bloblang.value;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Bounds what one thread builds in one piece of work, such as a run of a mapping or the parsing of a document. Code that
 * builds values charges their weight as it goes. Small work only adds to a counter. Larger work waits for room in the
 * heap, and the largest takes turns, so that many threads together cannot exhaust the heap either.
 *
 * <p>Whoever has a budget open must wait for nothing else, since other threads may be waiting for their turn.
 */
public final class MemoryBudget implements AutoCloseable {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    public static final long LIMIT = Math.min(1 << 30, HEAP / 8);

    /** Work is small up to here, and the heap is looked at each time that it grows by as much again. */
    private static final long STEP = LIMIT / 128;

    private static final long TAKES_TURNS = LIMIT / 8;

    /** No single pass over a value of this weight takes long. */
    private static final long HEAVIEST_WATCHED = 128 << 20;

    private static final int COLLECTIONS = 5;
    private static final long FIRST_PAUSE_NANOS = 50_000_000;
    private static final ReentrantLock TURN = new ReentrantLock(true);
    private static final ThreadLocal<MemoryBudget[]> OPEN = ThreadLocal.withInitial(() -> new MemoryBudget[1]);

    private static final ThreadLocal<boolean[]> STARVED = ThreadLocal.withInitial(() -> new boolean[1]);

    private final @Nullable MemoryBudget[] innermost;
    private final @Nullable MemoryBudget outer;
    private final long limit;
    private @Nullable Runnable watchdog;
    private long used;
    private long nextCheck;
    private boolean hasTurn;

    private MemoryBudget(long limit) {
        this.limit = limit;
        this.innermost = OPEN.get();
        this.outer = innermost[0];
        this.watchdog = outer == null ? null : outer.watchdog;
        this.nextCheck = Math.min(STEP, limit);
    }

    /** Starts a piece of work on this thread. It is counted apart from any that it is part of. */
    public static MemoryBudget open() {
        return open(LIMIT);
    }

    static MemoryBudget open(long limit) {
        MemoryBudget budget = new MemoryBudget(limit);
        budget.innermost[0] = budget;
        return budget;
    }

    /** The watchdog runs after each step of this work and of any inside it, and may end it by throwing. */
    public static MemoryBudget openWatched(Runnable watchdog) {
        MemoryBudget budget = open();
        budget.watchdog = watchdog;
        return budget;
    }

    /** That of the work on this thread, for a step that may itself take long. Null if the work may take any time. */
    static @Nullable Runnable currentWatchdog() {
        MemoryBudget budget = OPEN.get()[0];
        return budget == null ? null : budget.watchdog;
    }

    /** The budget that this thread opened last and has not closed. */
    public static MemoryBudget current() {
        return requireNonNull(OPEN.get()[0], "no memory budget is open on this thread");
    }

    /** Whether this thread has given up waiting for free heap since the last call. */
    public static boolean takeStarved() {
        boolean[] starved = STARVED.get();
        boolean was = starved[0];
        starved[0] = false;
        return was;
    }

    /** Throws a {@link EvaluationFailure} that a mapping can catch if there is no room for this many more bytes. */
    public void charge(long bytes) {
        if (bytes > nextCheck - used) {
            grow(bytes);
        }
        used += bytes;
    }

    /** Charges a value without those inside it, and returns it. */
    public <T extends @Nullable Object> T charged(T value) {
        charge(Weights.shallow(value));
        return value;
    }

    /** Makes sure that there is room for a result that is about to be made, and will be charged once it is. */
    public void require(double bytes) {
        if (bytes > nextCheck - used) {
            grow((long) bytes);
        }
    }

    /** Makes room for work on a value of this size, but leaves it to the result to pass the limit. */
    public void expect(long bytes) {
        require((double) Math.min(bytes, limit - used));
    }

    /** Charges what a step has made since {@code mark}, unless the step has charged as much itself. */
    public void chargeAtLeast(long mark, @Nullable Object result) {
        charge(Math.max(0, Weights.shallow(result) - (used - mark)));
    }

    public long used() {
        return used;
    }

    /** Says that of all that was charged since {@link #used} gave {@code mark}, only this value is still needed. */
    public void keepOnly(long mark, @Nullable Object value) {
        if (watchdog != null) {
            watchdog.run();
            // A value that repeats its parts takes little memory, but the next step may visit every repeat.
            if (Weights.deep(value, HEAVIEST_WATCHED) > HEAVIEST_WATCHED) {
                throw EvaluationFailure.tooLarge("it makes a value of more than " + (HEAVIEST_WATCHED >> 20) + " MiB");
            }
        }
        if (used > STEP && used > mark) {
            used = mark + Math.min(used - mark, Weights.deep(value, used - mark));
            nextCheck = Math.min(nextCheck, used + STEP);
        }
    }

    private void grow(long bytes) {
        if (bytes > limit - used) {
            throw EvaluationFailure.tooLarge("it needs more than " + (limit >> 20)
                    + " MiB of memory, the most that one message may take with a heap of " + (HEAP >> 20) + " MiB");
        }
        if (used + bytes > TAKES_TURNS && !hasTurn) {
            TURN.lock();
            hasTurn = true;
        }
        // A buffer that grows and its copy exist together for a moment, and large arrays need unbroken stretches of
        // heap.
        awaitFreeHeap(HEAP / (hasTurn ? 4 : 8) + used + 3 * bytes);
        nextCheck = Math.min(limit, used + bytes + STEP);
    }

    /** Other threads hold what they built until it is written, and only a collection tells that from garbage. */
    private static void awaitFreeHeap(long bytes) {
        if (freeHeap() >= bytes) {
            return;
        }
        TURN.lock();
        try {
            for (int attempt = 0; freeHeap() < bytes; attempt++) {
                if (attempt == COLLECTIONS) {
                    STARVED.get()[0] = true;
                    throw EvaluationFailure.tooLarge(
                            "it needs more memory than is free in the heap of " + (HEAP >> 20) + " MiB");
                }
                LockSupport.parkNanos(attempt == 0 ? 0 : FIRST_PAUSE_NANOS << attempt);
                System.gc();
            }
        } finally {
            TURN.unlock();
        }
    }

    private static long freeHeap() {
        Runtime runtime = Runtime.getRuntime();
        return HEAP - runtime.totalMemory() + runtime.freeMemory();
    }

    @Override
    public void close() {
        innermost[0] = outer;
        if (hasTurn && outer != null && !outer.hasTurn) {
            // The outer work now holds what was built, and many threads that each held as much while waiting would fill
            // the heap.
            outer.hasTurn = true;
        } else if (hasTurn) {
            TURN.unlock();
        }
    }
}
