package dev.weir.connectors.checkpoint;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the submitted batches of a file, an object or a query that are under way, without holding on to them. */
public final class UnwrittenBatches {
    private final CompletableFuture<Boolean> allWritten = new CompletableFuture<>();

    /** One stands for the batches that are yet to be added. */
    private final AtomicLong count = new AtomicLong(1);

    private volatile boolean anyFailed;

    @SuppressWarnings("FutureReturnValueIgnored") // The action takes the outcome.
    public void add(CompletableFuture<Void> written) {
        count.incrementAndGet();
        written.whenComplete((unused, failure) -> settle(failure != null));
    }

    /** Says that none will follow. Completes, perhaps on the engine's thread, with whether all of them were written. */
    public CompletableFuture<Boolean> finish() {
        settle(false);
        return allWritten;
    }

    private void settle(boolean failed) {
        if (failed) {
            anyFailed = true;
        }
        if (count.decrementAndGet() == 0) {
            allWritten.complete(!anyFailed);
        }
    }
}
