package dev.weir.pipeline.runtime;

import dev.weir.pipeline.flow.WorkerThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Threads that exist only while there is work. The stages limit how much they start. */
public final class WorkerPool implements WorkerThreads {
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
    private final ThreadFactory factory;
    private final ExecutorService threads;
    private final List<ExecutorService> pools = new CopyOnWriteArrayList<>();

    public WorkerPool(Executor owner) {
        this.owner = owner;
        AtomicInteger count = new AtomicInteger();
        this.factory = work -> daemon("worker-" + count.incrementAndGet(), work);
        this.threads = Executors.newCachedThreadPool(factory);
        pools.add(threads);
    }

    static Thread daemon(String role, Runnable work) {
        Thread thread = new Thread(work, "weir-pipeline-" + role);
        thread.setDaemon(true);
        return thread;
    }

    @Override
    public Running start(Runnable work, Runnable whenDone) {
        return startOn(threads, work, whenDone);
    }

    @Override
    public StagePool atMost(int limit) {
        var pool = new ThreadPoolExecutor(limit, limit, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), factory);
        pool.allowCoreThreadTimeOut(true);
        pools.add(pool);
        return (work, whenDone) -> startOn(pool, work, whenDone);
    }

    private Running startOn(Executor pool, Runnable work, Runnable whenDone) {
        Work running = new Work(work, whenDone);
        pool.execute(running);
        return running;
    }

    void stop(Duration patience) throws InterruptedException {
        pools.forEach(ExecutorService::shutdownNow);
        long endNanos = System.nanoTime() + patience.toNanos();
        for (ExecutorService pool : pools) {
            // A component that ignores its interrupt is left behind on a daemon thread.
            boolean unused = pool.awaitTermination(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
    }
}
