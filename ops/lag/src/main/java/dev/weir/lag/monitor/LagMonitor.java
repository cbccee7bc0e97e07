package dev.weir.lag.monitor;

import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.LagReport;
import dev.weir.lag.LagUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a model on a thread of its own, and keeps it sampled. Safe to use from any thread. A report is always begun
 * after it was asked for, and all who ask meanwhile share it, so many callers cost no more than one busy one.
 */
public final class LagMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LagMonitor.class);
    private static final int STOP_SECONDS = 15;

    private final LagModel model;
    private final ScheduledThreadPoolExecutor thread;
    private final AtomicReference<@Nullable CompletableFuture<LagReport>> wanted = new AtomicReference<>();

    private LagMonitor(LagModel model) {
        this.model = model;
        thread = new ScheduledThreadPoolExecutor(1, task -> {
            Thread worker = new Thread(task, "weir-lag");
            worker.setDaemon(true);
            return worker;
        });
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    public static LagMonitor start(LagModel model) {
        LagMonitor monitor = new LagMonitor(model);
        monitor.run(monitor::sample, Duration.ZERO);
        return monitor;
    }

    /** Completes on the monitor's thread. It fails with {@link LagUnavailableException} if the source does. */
    public CompletableFuture<LagReport> nextReport() {
        CompletableFuture<LagReport> fresh = new CompletableFuture<>();
        CompletableFuture<LagReport> shared = wanted.compareAndExchange(null, fresh);
        if (shared == null) {
            run(this::answer, Duration.ZERO);
        }
        return requireNonNullElse(shared, fresh).copy();
    }

    /** A number that stays the same for as long as the samples find that nothing moves. */
    public long mark() {
        return model.movedAtNanos();
    }

    /** Waits for {@link #nextReport}, and throws what it failed with. */
    public LagReport report() {
        try {
            return nextReport().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private void answer() {
        CompletableFuture<LagReport> answer = wanted.getAndSet(null);
        if (answer == null) {
            return;
        }
        try {
            answer.complete(model.report());
        } catch (LagUnavailableException failure) {
            answer.completeExceptionally(failure);
            failWaiting(failure);
        } catch (RuntimeException | Error bug) {
            LOG.error("Cannot compute lag", bug);
            answer.completeExceptionally(bug);
        }
    }

    private void sample() {
        try {
            model.sample();
        } catch (LagUnavailableException failure) {
            LOG.debug("Cannot sample offsets", failure);
            failWaiting(failure);
        } catch (RuntimeException bug) {
            LOG.error("Cannot sample offsets", bug);
        } finally {
            run(this::sample, model.period());
        }
    }

    /** Those who waited behind a failure get it too, and not a second timeout on top of the first. */
    private void failWaiting(LagUnavailableException failure) {
        CompletableFuture<LagReport> waiting = wanted.getAndSet(null);
        if (waiting != null) {
            waiting.completeExceptionally(failure);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both tasks report their own failures.
    private void run(Runnable task, Duration delay) {
        try {
            thread.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException stopped) {
            failWaiting(new LagUnavailableException("The lag monitor has stopped"));
        }
    }

    /** Never interrupts the source: that would close a file that it is reading for everyone. */
    @Override
    public void close() {
        thread.shutdown();
        model.abort();
        try {
            if (!thread.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("The lag monitor has not finished after {} s; stopping anyway", STOP_SECONDS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
