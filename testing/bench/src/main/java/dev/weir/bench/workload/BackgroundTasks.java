package dev.weir.bench.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Chores that run side by side until they are stopped, or until one of them fails. */
final class BackgroundTasks implements AutoCloseable {
    /** Throws if what it reads is wrong. */
    interface Step {
        void take() throws IOException, InterruptedException, ExecutionException;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final List<Future<?>> running = new ArrayList<>();

    /** Repeats the step on a thread of its own. One that overruns its period delays the next, and is not made up for. */
    void start(Duration period, Step step) {
        running.add(threads.submit(() -> {
            try {
                long dueNanos;
                do {
                    dueNanos = System.nanoTime() + period.toNanos();
                    step.take();
                } while (!stopping.await(dueNanos - System.nanoTime(), TimeUnit.NANOSECONDS));
                return null;
            } finally {
                stopping.countDown();
            }
        }));
    }

    /** Lets them run until then, and throws as soon as one has failed. */
    void runUntil(long deadlineNanos) throws InterruptedException, ExecutionException {
        if (stopping.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            finish();
        }
    }

    /** Lets each end its step, and throws if any has failed. */
    void finish() throws InterruptedException, ExecutionException {
        stopping.countDown();
        for (Future<?> chore : running) {
            chore.get();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
