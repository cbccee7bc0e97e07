package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.flow.Timers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A batch policy's period. It runs from the previous flush, and costs nothing while no message is waiting. */
public final class PeriodTimer {
    private final Timers timers;
    private final long periodNanos;
    private final Runnable whenDue;
    private long flushedAtNanos;
    private Timers.@Nullable Timer timer;

    public PeriodTimer(Timers timers, BatchPolicy policy, Runnable whenDue) {
        this.timers = timers;
        this.periodNanos = policy.period().orElse(Duration.ZERO).toNanos();
        this.whenDue = whenDue;
        this.flushedAtNanos = timers.nowNanos();
    }

    /** Call when a message is waiting. */
    public void arm() {
        if (timer == null && periodNanos > 0) {
            timer = timers.after(periodNanos - (timers.nowNanos() - flushedAtNanos) % periodNanos, () -> {
                restart();
                whenDue.run();
            });
        }
    }

    /** Call on every flush. */
    public void restart() {
        flushedAtNanos = timers.nowNanos();
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
    }
}
