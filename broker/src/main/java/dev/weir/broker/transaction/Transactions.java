package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.config.LimitSettings;
import dev.weir.broker.config.NodeSettings;
import dev.weir.broker.route.Router;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.broker.transaction.link.MarkerCourier;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.settings.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Every transaction coordinator on this node, and the handlers that lead to them. Safe to use from any thread. */
public final class Transactions {
    private final TransactionRouter coordinators;
    private final Consumer<Consumer<OptionalLong>> producerIds;
    private final int maxTimeoutMillis;

    /**
     * A slot whose lane is not given is reported as unavailable.
     *
     * @param producerIds reports an id that was never given before, or nothing if there is none just now
     */
    public Transactions(
            Map<LaneId, Lane> onlineCoordinatorLanes,
            List<LaneId> laneOfSlot,
            MarkerCourier courier,
            Consumer<Consumer<OptionalLong>> producerIds,
            Settings nodeSettings) {
        long idExpirationMillis = nodeSettings.get(NodeSettings.TRANSACTIONAL_ID_EXPIRATION_MS);
        Map<LaneId, TransactionCoordinator> byLane = new LinkedHashMap<>();
        onlineCoordinatorLanes.forEach((id, lane) -> byLane.put(
                id,
                new TransactionCoordinator(
                        new CoordinatorContext(lane, courier, producerIds, idExpirationMillis),
                        nodeSettings.get(LimitSettings.TRANSACTIONAL_IDS_MAX))));
        coordinators = new TransactionRouter(byLane, List.copyOf(laneOfSlot));
        this.producerIds = producerIds;
        maxTimeoutMillis = nodeSettings.get(NodeSettings.TRANSACTION_MAX_TIMEOUT_MS);
    }

    /**
     * Reads each table on its own loop, and sets about finishing the transactions that were decided. Call it once,
     * when partitions and groups can take markers and before any request. Fails with an
     * {@link UnreadableRecordException} as its cause if a table cannot be understood.
     */
    public CompletableFuture<Void> load() {
        return CompletableFuture.allOf(coordinators.coordinators().values().stream()
                .map(coordinator -> CompletableFuture.runAsync(coordinator::load, coordinator.loop()))
                .toArray(CompletableFuture<?>[]::new));
    }

    public Enroller enroller() {
        return coordinators;
    }

    public List<ApiHandler<?>> handlers(Router partitions) {
        return List.of(
                new InitProducerIdHandler(coordinators, producerIds, maxTimeoutMillis),
                new AddPartitionsToTxnHandler(coordinators, partitions),
                new AddOffsetsToTxnHandler(coordinators),
                new EndTxnHandler(coordinators),
                new DescribeTransactionsHandler(coordinators, partitions.catalog()),
                new ListTransactionsHandler(coordinators),
                new DescribeProducersHandler(partitions));
    }
}
