package dev.weir.pipeline.flow;

import static java.util.Objects.requireNonNull;

import java.util.OptionalLong;
import java.util.TreeSet;

/** The time of the current turn, and the actions that are due later. */
public final class Timers {
    public final class Timer {
        private final long dueNanos;
        private final long sequence = nextSequence++;
        private final Runnable action;

        private Timer(long dueNanos, Runnable action) {
            this.dueNanos = dueNanos;
            this.action = action;
        }

        public void cancel() {
            pending.remove(this);
        }
    }

    // Monotonic readings may wrap, so only their difference means anything.
    private final TreeSet<Timer> pending = new TreeSet<>((a, b) ->
            a.dueNanos == b.dueNanos ? Long.compare(a.sequence, b.sequence) : Long.signum(a.dueNanos - b.dueNanos));
    private long nextSequence;
    private long nowNanos;

    Timers(long nowNanos) {
        this.nowNanos = nowNanos;
    }

    public long nowNanos() {
        return nowNanos;
    }

    public Timer after(long delayNanos, Runnable action) {
        Timer timer = new Timer(nowNanos + delayNanos, action);
        pending.add(timer);
        return timer;
    }

    /** From the time of the current turn. */
    public OptionalLong nanosUntilNext() {
        return pending.isEmpty() ? OptionalLong.empty() : OptionalLong.of(pending.first().dueNanos - nowNanos);
    }

    void advanceTo(long newNowNanos) {
        nowNanos = newNowNanos;
    }

    void runDue() {
        while (!pending.isEmpty() && pending.first().dueNanos - nowNanos <= 0) {
            requireNonNull(pending.pollFirst()).action.run();
        }
    }
}
