package dev.weir.cluster;

import dev.weir.log.loop.Loop;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a node's reconciliation on one loop: at intervals, and whenever there is news. Callable from any thread. */
final class ReconcileLoop {
    private static final Logger LOG = LoggerFactory.getLogger(ReconcileLoop.class);
    private static final long INTERVAL_MILLIS = 250;

    private final Loop loop;
    private final AtomicBoolean due = new AtomicBoolean();
    private volatile Runnable reconcile = () -> {};

    ReconcileLoop(Loop loop) {
        this.loop = loop;
    }

    void start(Runnable action) {
        reconcile = action;
        loop.execute(this::tick);
    }

    long nowNanos() {
        return loop.nowNanos();
    }

    void reconcileSoon() {
        if (due.compareAndSet(false, true)) {
            loop.execute(this::reconcileNow);
        }
    }

    void runThenReconcile(Runnable task) {
        loop.execute(task);
        loop.execute(this::reconcileNow);
    }

    private void tick() {
        loop.schedule(INTERVAL_MILLIS, this::tick);
        reconcileNow();
    }

    private void reconcileNow() {
        due.set(false);
        try {
            reconcile.run();
        } catch (RuntimeException bug) {
            LOG.error("Looking after the cluster failed", bug);
        }
    }
}
