package dev.weir.broker.host;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.lag.monitor.LagMonitor;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Supplies a broker's lanes and metadata. */
public interface LaneProvider extends AutoCloseable {
    /** Completes, on a thread that may block, once clients can be served. */
    CompletableFuture<BrokerServices> services();

    /** Completes with the reason, if the node must stop because its peers will not have it. */
    default CompletableFuture<String> refusal() {
        return new CompletableFuture<>();
    }

    /** Puts what a request needs of other nodes in front of its handler. */
    default List<ApiHandler<?>> route(List<ApiHandler<?>> handlers) {
        return handlers;
    }

    /** Empty for a node that runs alone. */
    default Optional<ClusterOperations> operations() {
        return Optional.empty();
    }

    /** The lag of every partition, given the monitor of those that this node leads. Call it once. */
    default LagReports lagFrom(LagMonitor own) {
        return new LagReports(
                own::nextReport, UnaryOperator.identity(), () -> CompletableFuture.completedFuture(own.mark()));
    }

    /** Call it once clients can be served. It waits for no other node and for no disk. */
    ClusterFigures figures();

    /** Empty once the node's replicas have caught up after its start, so that another node may stop. Does not block. */
    default Optional<String> whyNotCaughtUp() {
        return Optional.empty();
    }

    /** Says that the node is about to accept clients. Blocks. */
    default void serving() {}

    /** Passes this node's work to others while it still serves. Blocks. */
    default void handOver() {}

    @Override
    void close();

    /** Blocks. */
    interface Factory {
        LaneProvider start(NodeParts parts) throws IOException;
    }
}
