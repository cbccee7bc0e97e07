package dev.weir.pipeline.runtime;

import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The thread that owns a flow. It sleeps until there is an event or a timer is due. */
public final class EngineLoop implements Executor {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition posted = lock.newCondition();
    // Bounded by the inputs' read-ahead and by the work in flight, each of which posts one event.
    private List<Runnable> inbox = new ArrayList<>();
    private boolean ended;

    @Override
    public void execute(Runnable event) {
        lock.lock();
        try {
            if (!ended) {
                inbox.add(event);
                posted.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Takes turns on the calling thread until {@link #end}. */
    void run(StageScheduler scheduler) throws InterruptedException {
        for (List<Runnable> events = List.of(); events != null; events = await(scheduler.timers())) {
            scheduler.runTurn(System.nanoTime(), events);
        }
    }

    void end() {
        lock.lock();
        try {
            ended = true;
            posted.signal();
        } finally {
            lock.unlock();
        }
    }

    private @Nullable List<Runnable> await(Timers timers) throws InterruptedException {
        long turnNanos = System.nanoTime() - timers.nowNanos();
        long leftNanos = timers.nanosUntilNext().orElse(Long.MAX_VALUE) - turnNanos;
        lock.lock();
        try {
            while (inbox.isEmpty() && !ended && leftNanos > 0) {
                leftNanos = posted.awaitNanos(leftNanos);
            }
            List<Runnable> events = inbox;
            inbox = new ArrayList<>();
            return ended ? null : events;
        } finally {
            lock.unlock();
        }
    }
}
