package dev.weir.pipeline.processors;

import dev.weir.pipeline.flow.ProcessingAttempt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Runs steps of one batch on threads of their own, and returns only when all have ended. */
final class ConcurrentSteps implements AutoCloseable {
    static final int MOST_AT_ONCE = 256;

    private final ExecutorService threads = Executors.newCachedThreadPool(BatchSteps.daemons("weir-parallel"));

    interface Step<T> {
        T run(int index) throws InterruptedException;
    }

    /** The results are in the order of the indexes. The first failure interrupts the other steps, and is thrown. */
    <T> List<T> run(int count, int atOnce, Step<T> step) throws InterruptedException {
        int workers = Math.min(count, Math.min(atOnce, MOST_AT_ONCE));
        if (workers <= 1) {
            List<T> results = new ArrayList<>(count);
            for (int index = 0; index < count; index++) {
                results.add(step.run(index));
            }
            return results;
        }
        Round<T> round = new Round<>(count, step);
        for (int worker = 0; worker < workers; worker++) {
            threads.execute(round::work);
        }
        return round.await();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private static final class Round<T> {
        private final ProcessingAttempt attempt = ProcessingAttempt.current();
        private final int count;
        private final Step<T> step;
        private final SortedMap<Integer, T> results = new TreeMap<>();
        private final Set<Thread> running = new HashSet<>();
        private @Nullable Throwable failure;
        private int next;

        Round(int count, Step<T> step) {
            this.count = count;
            this.step = step;
        }

        void work() {
            for (int index = take(); index >= 0; index = take()) {
                try {
                    int taken = index;
                    T result = attempt.nested().call(() -> step.run(taken));
                    synchronized (this) {
                        results.put(index, result);
                    }
                } catch (InterruptedException | RuntimeException | Error e) {
                    fail(e);
                }
            }
        }

        /** Negative if nothing is left to begin. */
        private synchronized int take() {
            if (failure == null && next < count) {
                running.add(Thread.currentThread());
                return next++;
            }
            running.remove(Thread.currentThread());
            notifyAll();
            return -1;
        }

        private synchronized void fail(Throwable cause) {
            if (failure == null) {
                failure = cause;
                running.forEach(Thread::interrupt);
            }
        }

        /** A step that outlived the batch would go on counting against its memory. */
        synchronized List<T> await() throws InterruptedException {
            while (!running.isEmpty() || (failure == null && next < count)) {
                try {
                    wait();
                } catch (InterruptedException e) {
                    fail(e);
                }
            }
            if (failure instanceof InterruptedException interrupt) {
                throw interrupt;
            } else if (failure instanceof RuntimeException unchecked) {
                throw unchecked;
            } else if (failure instanceof Error error) {
                throw error;
            }
            return List.copyOf(results.values());
        }
    }
}
