package dev.weir.broker.transaction;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.LocalCoordinators;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Every transaction coordinator on this node, and the handlers that lead to them. Safe to use from any thread. */
public final class TransactionCoordinators {
    private final TransactionRouter coordinators;
    private final Consumer<Consumer<OptionalLong>> producerIds;
    private final Supplier<Settings> nodeSettings;
    private final MarkerSender markerSender;

    /**
     * Coordinates nothing yet.
     *
     * @param producerIds reports an id that was never given before, or nothing if there is none just now
     */
    public TransactionCoordinators(
            List<LaneId> laneOfSlot,
            Topology topology,
            MarkerSender markerSender,
            Consumer<Consumer<OptionalLong>> producerIds,
            Supplier<Settings> nodeSettings) {
        this.nodeSettings = nodeSettings;
        coordinators = new TransactionRouter(new LocalCoordinators<>(laneOfSlot, topology));
        this.markerSender = markerSender;
        this.producerIds = producerIds;
    }

    /**
     * Begins to coordinate a lane's transactions, and sets about finishing those that were decided. Call it on the lane's
     * loop. Throws {@link UnreadableRecordException} if the table cannot be understood.
     */
    public void lead(Lane lane) {
        var coordinator =
                new TransactionCoordinator(new CoordinatorContext(lane, markerSender, producerIds, nodeSettings));
        coordinator.load();
        coordinators.coordinators().put(lane.id(), coordinator);
    }

    /** Call it on the lane's loop. */
    public void resign(LaneId lane) {
        TransactionCoordinator coordinator = coordinators.coordinators().remove(lane);
        if (coordinator != null) {
            coordinator.resign();
        }
    }

    /** Has the timers that depend on the node's settings set again. */
    public void settingsChanged() {
        coordinators
                .coordinators()
                .all()
                .forEach(coordinator -> coordinator.loop().execute(coordinator::settingsChanged));
    }

    public TransactionEnroller enroller() {
        return coordinators;
    }

    public TransactionAborter aborter() {
        return coordinators;
    }

    /** The aborter reaches the coordinators of every node. */
    public List<ApiHandler<?>> handlers(PartitionRouter partitions, TransactionAborter aborter) {
        return List.of(
                new InitProducerIdHandler(
                        coordinators,
                        producerIds,
                        () -> nodeSettings.get().get(NodeSettings.TRANSACTION_MAX_TIMEOUT_MS)),
                new AddPartitionsToTxnHandler(coordinators, partitions),
                new AddOffsetsToTxnHandler(coordinators),
                new EndTxnHandler(coordinators),
                new DescribeTransactionsHandler(coordinators, partitions.catalog()),
                new ListTransactionsHandler(coordinators),
                new WriteTxnMarkersHandler(
                        partitions, coordinators.coordinators().lanes(), aborter),
                new DescribeProducersHandler(partitions));
    }
}
