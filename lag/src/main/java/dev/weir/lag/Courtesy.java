package dev.weir.lag;

import java.util.function.LongSupplier;

/**
 * Lets the threads that serve clients go ahead of one long piece of work. A thread that wakes on a busy core may otherwise
 * wait out a time slice of milliseconds, whatever the priorities. On a machine that is always busy the work would then
 * starve, so it stops giving way once that has cost it 200 ms. For one thread at a time.
 */
public final class Courtesy {
    static final long TURN_NANOS = 100_000;
    static final long PATIENCE_NANOS = 200_000_000;

    private final LongSupplier nanoClock;
    private final Runnable stepAside;
    private long turnBeganNanos;
    private long waitedNanos;

    public Courtesy() {
        this(System::nanoTime, Courtesy::yieldCore);
    }

    Courtesy(LongSupplier nanoClock, Runnable stepAside) {
        this.nanoClock = nanoClock;
        this.stepAside = stepAside;
        turnBeganNanos = nanoClock.getAsLong();
    }

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on it.
    private static void yieldCore() {
        Thread.yield();
    }

    /** Call it between small steps of the work. It mostly costs one reading of the clock. */
    public void giveWay() {
        long nowNanos = nanoClock.getAsLong();
        if (nowNanos - turnBeganNanos >= TURN_NANOS && waitedNanos < PATIENCE_NANOS) {
            stepAside.run();
            turnBeganNanos = nanoClock.getAsLong();
            waitedNanos += turnBeganNanos - nowNanos;
        }
    }
}
