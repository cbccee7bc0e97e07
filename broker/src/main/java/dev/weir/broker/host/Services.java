package dev.weir.broker.host;

import dev.weir.broker.admin.AdminApis;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.broker.fetch.FetchHandler;
import dev.weir.broker.fetch.FetchOptions;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.Groups;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.metadata.Controller;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.offsets.DeleteRecordsHandler;
import dev.weir.broker.offsets.ListOffsetsHandler;
import dev.weir.broker.offsets.OffsetForLeaderEpochHandler;
import dev.weir.broker.produce.ProduceHandler;
import dev.weir.broker.replica.ReplicaApis;
import dev.weir.broker.route.Readers;
import dev.weir.broker.route.Router;
import dev.weir.broker.transaction.LocalCourier;
import dev.weir.broker.transaction.Transactions;
import dev.weir.broker.transaction.link.Enroller;
import dev.weir.broker.transaction.link.MarkerCourier;
import dev.weir.log.LaneId;
import dev.weir.log.archive.Archive;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** What stands behind the handlers: metadata, and the lanes that this node leads, with their groups and transactions. */
public final class Services {
    private final NodeParts parts;
    private final Controller controller;
    private final Upkeep upkeep;
    private final Map<LaneId, Lane> dataLanes = new ConcurrentHashMap<>();
    private final Router router;
    private final Groups groups;
    private final Transactions transactions;
    private final Enroller enroller;
    private final ProgressSource progress;

    public Services(NodeParts parts, Controller controller, List<LaneId> laneOfSlot, Topology topology, Reach reach) {
        this.parts = parts;
        this.controller = controller;
        upkeep = new Upkeep(parts, controller.catalog(), reach::hasCurrentMetadata);
        router = new Router(controller.catalog(), dataLanes, topology);
        groups = new Groups(
                laneOfSlot,
                controller.catalog(),
                topology,
                GroupLimits.of(
                        parts.settings(),
                        resource -> controller.resourceSettings().getOrDefault(resource, Map.of())));
        MarkerCourier courier = reach.courier(new LocalCourier(router, groups.transactions()));
        transactions = new Transactions(laneOfSlot, topology, courier, controller::takeProducerId, parts.settings());
        enroller = reach.enroller(transactions.enroller());
        progress = reach.progress(groups);
    }

    public Controller controller() {
        return controller;
    }

    public Router router() {
        return router;
    }

    public Groups groups() {
        return groups;
    }

    public Transactions transactions() {
        return transactions;
    }

    public ProgressSource progress() {
        return progress;
    }

    /** Has the replica compact and tier its partitions for as long as it is online. */
    public void tend(Replica replica) {
        upkeep.tend(replica);
    }

    public void servePartitions(Lane lane) {
        dataLanes.put(lane.id(), lane);
        upkeep.expire(lane);
    }

    /** For a lane of any kind that this node no longer leads. Call it on the lane's loop. */
    public void resign(Lane lane) {
        dataLanes.remove(lane.id(), lane);
        groups.resign(lane.id());
        transactions.resign(lane.id());
    }

    public List<ApiHandler<?>> handlers(NetworkMemory memory, Executor readers, FetchStats fetchStats) {
        Archive archive = parts.storage().archive();
        Readers tiers = new Readers(readers, archive == null ? readers : archive.readers());
        List<ApiHandler<?>> handlers = new ArrayList<>(List.of(
                new ProduceHandler(router, enroller),
                new FetchHandler(new FetchContext(
                        router,
                        FetchOptions.from(parts.settings()),
                        memory.allocator(),
                        memory.responses(),
                        tiers,
                        fetchStats,
                        parts.storage().budget())),
                new ListOffsetsHandler(router, tiers),
                new OffsetForLeaderEpochHandler(router),
                new DeleteRecordsHandler(router)));
        handlers.addAll(AdminApis.handlers(controller, router.topology(), parts.settings()));
        handlers.addAll(ReplicaApis.handlers(
                router, controller, parts.settings(), parts.directory().path(), readers));
        handlers.addAll(groups.handlers());
        handlers.add(groups.transactions().commitHandler(controller.catalog(), enroller));
        handlers.addAll(transactions.handlers(router));
        return handlers;
    }
}
