package dev.weir.cluster;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that looks after a node's part in its cluster. It looks at intervals, and whenever there is news. */
final class ReconcileLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileLoop.class);
    private static final long INTERVAL_MILLIS = 250;

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("weir-reconcile", true), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicBoolean due = new AtomicBoolean();
    private volatile Runnable look = () -> {};

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its failures.
    void start(Runnable action) {
        look = action;
        thread.scheduleWithFixedDelay(this::lookNow, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    void lookSoon() {
        if (due.compareAndSet(false, true)) {
            thread.execute(this::lookNow);
        }
    }

    void runThenLook(Runnable task) {
        thread.execute(task);
        thread.execute(this::lookNow);
    }

    private void lookNow() {
        due.set(false);
        try {
            look.run();
        } catch (RuntimeException bug) {
            LOG.error("Looking after the cluster failed", bug);
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        try {
            thread.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
