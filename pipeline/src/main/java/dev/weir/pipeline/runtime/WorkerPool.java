package dev.weir.pipeline.runtime;

import dev.weir.pipeline.flow.Workers;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Threads that exist only while there is work. The stages limit how much they start. */
public final class WorkerPool implements Workers {
    private final class Work implements Runnable, Running {
        private final Runnable work;
        private final Runnable whenDone;
        private @Nullable Thread thread;
        private boolean interrupted;

        Work(Runnable work, Runnable whenDone) {
            this.work = work;
            this.whenDone = whenDone;
        }

        @Override
        public void run() {
            runOn(Thread.currentThread());
            try {
                work.run();
                owner.execute(whenDone);
            } catch (RuntimeException | Error e) {
                // Components' exceptions are caught long before here, so this one ends the pipeline.
                owner.execute(() -> {
                    throw e;
                });
            } finally {
                runOn(null);
            }
        }

        @Override
        public synchronized void interrupt() {
            interrupted = true;
            runOn(thread);
        }

        private synchronized void runOn(@Nullable Thread current) {
            thread = current;
            if (interrupted && current != null) {
                current.interrupt();
            }
        }
    }

    private final Executor owner;
    private final ExecutorService threads;

    public WorkerPool(Executor owner) {
        this.owner = owner;
        AtomicInteger count = new AtomicInteger();
        this.threads = Executors.newCachedThreadPool(work -> daemon("worker-" + count.incrementAndGet(), work));
    }

    static Thread daemon(String role, Runnable work) {
        Thread thread = new Thread(work, "weir-pipeline-" + role);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public Running start(Runnable work, Runnable whenDone) {
        Work running = new Work(work, whenDone);
        threads.execute(running);
        return running;
    }

    void stop(Duration patience) throws InterruptedException {
        threads.shutdownNow();
        // A component that ignores its interrupt is left behind on a daemon thread.
        boolean unused = threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
    }
}
