package dev.weir.broker.host;

import dev.weir.lag.LagReport;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A node's view of lag.
 *
 * @param next begins a complete report
 * @param ownShare the part of one that this node exports as metrics, so that each series comes from one node
 * @param mark gives a number that stays the same while nothing moves, at a cost that does not grow with the partitions
 */
public record LagReports(
        Supplier<CompletableFuture<LagReport>> next,
        UnaryOperator<LagReport> ownShare,
        Supplier<CompletableFuture<Long>> mark) {
    /** Waits for the next, and throws what it failed with. */
    public LagReport report() {
        try {
            return next.get().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
