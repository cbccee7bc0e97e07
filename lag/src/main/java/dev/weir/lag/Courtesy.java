package dev.weir.lag;

import java.util.function.LongSupplier;

/**
 * Lets the threads that serve clients go ahead of one long piece of work. A thread that wakes on a busy core may otherwise
 * wait out a time slice of milliseconds, whatever the priorities. On a machine that is always busy the work would then
 * starve, so it gives way only while it has waited no longer than it has worked. For one thread at a time.
 */
public final class Courtesy {
    static final long TURN_NANOS = 100_000;

    /** So that one long wait early on does not end the courtesy. */
    static final long ADVANCE_NANOS = 10_000_000;

    private final LongSupplier nanoClock;
    private final Runnable stepAside;
    private final long beganNanos;
    private long turnBeganNanos;
    private long waitedNanos;

    public Courtesy() {
        this(System::nanoTime, Courtesy::yieldCore);
    }

    Courtesy(LongSupplier nanoClock, Runnable stepAside) {
        this.nanoClock = nanoClock;
        this.stepAside = stepAside;
        beganNanos = nanoClock.getAsLong();
        turnBeganNanos = beganNanos;
    }

    @SuppressWarnings("ThreadPriorityCheck") // No result depends on it.
    private static void yieldCore() {
        Thread.yield();
    }

    /** Call it between small steps of the work. It mostly costs one reading of the clock. */
    public void giveWay() {
        long nowNanos = nanoClock.getAsLong();
        long workedNanos = nowNanos - beganNanos - waitedNanos;
        if (nowNanos - turnBeganNanos >= TURN_NANOS && waitedNanos <= workedNanos + ADVANCE_NANOS) {
            stepAside.run();
            turnBeganNanos = nanoClock.getAsLong();
            waitedNanos += turnBeganNanos - nowNanos;
        }
    }
}
