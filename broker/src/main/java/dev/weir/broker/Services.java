package dev.weir.broker;

import dev.weir.broker.admin.AdminApis;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.config.NodeSettings;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.broker.fetch.FetchHandler;
import dev.weir.broker.fetch.FetchOptions;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.Groups;
import dev.weir.broker.metadata.Controller;
import dev.weir.broker.metadata.LaneLayout;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.offsets.CompactionSweeper;
import dev.weir.broker.offsets.DeleteRecordsHandler;
import dev.weir.broker.offsets.ListOffsetsHandler;
import dev.weir.broker.offsets.OffsetForLeaderEpochHandler;
import dev.weir.broker.offsets.RetentionSweeper;
import dev.weir.broker.produce.ProduceHandler;
import dev.weir.broker.replica.ReplicaApis;
import dev.weir.broker.route.Router;
import dev.weir.broker.transaction.LocalCourier;
import dev.weir.broker.transaction.Transactions;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;

/** What stands behind the handlers: metadata, groups, transactions and the data lanes, recovered and in step with each other. */
record Services(
        Controller controller,
        Groups groups,
        Transactions transactions,
        Map<LaneId, Lane> dataLanes,
        NodeIdentity node,
        Path directory,
        Settings settings) {

    /** Blocks. */
    static Services start(OpenLanes lanes, NodeIdentity node, Settings settings, int shards) {
        Controller controller = Controller.load(lanes.openMetadata(), settings, node.nodeId(), shards)
                .join();
        LaneLayout layout = controller.layout();
        Catalog catalog = controller.catalog();
        Set<LaneId> holdingTopics = new HashSet<>();
        catalog.topics().forEach(topic -> holdingTopics.addAll(topic.lanes()));
        layout.dataLanes().forEach(lane -> lanes.begin(lane, holdingTopics.contains(lane)));
        layout.coordinatorLanes().forEach(lane -> lanes.begin(lane, !holdingTopics.isEmpty()));

        Map<LaneId, Lane> coordinatorLanes = lanes.await(layout.coordinatorLanes());
        Groups groups = new Groups(
                Map.copyOf(coordinatorLanes),
                layout.laneOfSlot(),
                catalog,
                node,
                GroupLimits.of(settings, controller.resourceSettings()::of));
        Map<LaneId, Lane> dataLanes = lanes.await(layout.dataLanes());
        groups.loaded().join();
        controller.start(Map.copyOf(dataLanes), groups::topicDeleted).join();
        LocalCourier courier = new LocalCourier(new Router(catalog, dataLanes), groups.transactions());
        Transactions transactions =
                new Transactions(coordinatorLanes, layout.laneOfSlot(), courier, controller::takeProducerId, settings);
        transactions.load().join();
        long sweepMillis = settings.get(NodeSettings.LOG_RETENTION_CHECK_INTERVAL_MS);
        long producerIdleMillis = settings.get(NodeSettings.PRODUCER_ID_EXPIRATION_MS);
        long compactionMillis = settings.get(NodeSettings.LOG_COMPACTION_INTERVAL_MS);
        int keyBytes = Sizing.of(settings).compactionKeyBytes(layout.dataLanes().size());
        for (Lane lane : dataLanes.values()) {
            new RetentionSweeper(lane, catalog, sweepMillis, producerIdleMillis).start();
            new CompactionSweeper(lane, catalog, compactionMillis, keyBytes).start();
        }
        return new Services(controller, groups, transactions, dataLanes, node, lanes.directory(), settings);
    }

    List<ApiHandler<?>> handlers(NetworkMemory memory, Executor readers, FetchStats fetchStats) {
        Router router = new Router(controller.catalog(), dataLanes);
        List<ApiHandler<?>> handlers = new ArrayList<>(List.of(
                new ProduceHandler(router, transactions.enroller()),
                new FetchHandler(new FetchContext(
                        router,
                        FetchOptions.from(settings),
                        memory.allocator(),
                        memory.responses(),
                        readers,
                        fetchStats)),
                new ListOffsetsHandler(router, readers),
                new OffsetForLeaderEpochHandler(router),
                new DeleteRecordsHandler(router)));
        handlers.addAll(AdminApis.handlers(controller, node, Map.copyOf(dataLanes), settings));
        handlers.addAll(ReplicaApis.handlers(router, controller, node, directory, readers));

        handlers.addAll(groups.handlers());
        handlers.add(groups.transactions().commitHandler(controller.catalog(), transactions.enroller()));
        handlers.addAll(transactions.handlers(router));
        return handlers;
    }
}
