package dev.weir.log.loop;

import java.util.concurrent.Executor;

/**
 * A single thread with its clocks. Tasks from one sender run in the order in which they were sent. The simulator's
 * version owns time and the order between senders, so that a seed replays.
 */
public interface Loop extends Executor {
    /** Queues the task behind those already sent, even when called on the loop. Callable from any thread. */
    @Override
    void execute(Runnable task);

    /** Runs the task on the loop after the delay, unless cancelled first. Call this on the loop. */
    Alarm schedule(long delayMillis, Runnable task);

    boolean isCurrent();

    /** Monotonic time: only the difference of two readings means anything. */
    long nowNanos();

    /** Wall-clock time, which may step in either direction. */
    long nowMillis();

    /** Runs the task at once when called on the loop, and queues it otherwise. */
    default void run(Runnable task) {
        if (isCurrent()) {
            task.run();
        } else {
            execute(task);
        }
    }

    /** A scheduled task. Cancel it on its loop. */
    interface Alarm {
        void cancel();
    }
}
