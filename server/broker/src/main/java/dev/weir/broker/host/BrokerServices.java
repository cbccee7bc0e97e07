package dev.weir.broker.host;

import dev.weir.broker.admin.AdminApis;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.fetch.FetchContext;
import dev.weir.broker.fetch.FetchHandler;
import dev.weir.broker.fetch.FetchOptions;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.fetch.RecordBuffers;
import dev.weir.broker.group.GroupCoordinators;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.group.classic.ClassicGroupKind;
import dev.weir.broker.group.consumer.ConsumerGroupKind;
import dev.weir.broker.group.share.ShareGroupKind;
import dev.weir.broker.group.streams.StreamsGroupKind;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.offsets.DeleteRecordsHandler;
import dev.weir.broker.offsets.ListOffsetsHandler;
import dev.weir.broker.offsets.OffsetForLeaderEpochHandler;
import dev.weir.broker.offsetstopic.OffsetsTopic;
import dev.weir.broker.produce.ProduceHandler;
import dev.weir.broker.produce.RegisteredIds;
import dev.weir.broker.replica.ReplicaApis;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.schemas.LocalSchemaLog;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.share.LocalShareStates;
import dev.weir.broker.share.SharePartitions;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.broker.transaction.LocalMarkerSender;
import dev.weir.broker.transaction.TransactionCoordinators;
import dev.weir.broker.transaction.link.MarkerSender;
import dev.weir.broker.transaction.link.TransactionAborter;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;

/** What stands behind the handlers: metadata, and the lanes that this node leads, with their groups and transactions. */
public final class BrokerServices {
    /** Those that need no partition. A group that has only offsets is classic, as in Kafka. */
    public static final List<GroupKind> GROUP_KINDS = List.of(new ClassicGroupKind(), new ConsumerGroupKind());

    private final NodeParts parts;
    private final MetadataController controller;
    private final PolicySweeps policySweeps;
    private final Map<LaneId, Lane> dataLanes = new ConcurrentHashMap<>();
    private final Map<LaneId, LaneReplica> replicas = new ConcurrentHashMap<>();
    private final OffsetsTopic offsetsTopic;
    private final PartitionRouter router;
    private final GroupCoordinators groups;
    private final TransactionCoordinators transactions;
    private final TransactionEnroller enroller;
    private final TransactionAborter aborter;
    private final ProgressSource progress;
    private final TrafficStats traffic;
    private final SharePartitions shares;
    private final SchemaLog schemaLog;

    public BrokerServices(
            NodeParts parts,
            MetadataController controller,
            List<LaneId> laneOfSlot,
            Topology topology,
            LaneAccess laneAccess) {
        this.parts = parts;
        this.controller = controller;
        policySweeps = new PolicySweeps(parts, controller.catalog(), laneAccess::hasCurrentMetadata);
        traffic = new TrafficStats(controller.catalog());
        offsetsTopic = new OffsetsTopic(controller.catalog(), laneOfSlot, new TopicDefaults(parts.settings()));
        router = new PartitionRouter(controller.catalog(), dataLanes, topology, List.of(offsetsTopic));
        Function<ConfigResource, Map<String, String>> storedSettings =
                resource -> controller.resourceSettings().getOrDefault(resource, Map.of());
        shares = new SharePartitions(storedSettings);

        GroupKind shareGroups =
                new ShareGroupKind(laneAccess.shareStates(new LocalShareStates(router, shares, parts.readers())));
        GroupKind streamsGroups =
                new StreamsGroupKind(AdminApis.topicCreator(controller, topology, parts.liveSettings()));
        groups = new GroupCoordinators(
                Stream.concat(GROUP_KINDS.stream(), Stream.of(shareGroups, streamsGroups))
                        .toList(),
                laneOfSlot,
                offsetsTopic.catalog(),
                topology,
                new GroupLimits(parts::settings, storedSettings));
        MarkerSender markerSender = laneAccess.markerSender(new LocalMarkerSender(router, groups.transactions()));
        transactions = new TransactionCoordinators(
                laneOfSlot, topology, markerSender, controller::takeProducerId, parts::settings);
        enroller = laneAccess.enroller(transactions.enroller());
        aborter = laneAccess.aborter(transactions.aborter());
        progress = laneAccess.progress(groups);
        schemaLog = laneAccess.schemaLog(new LocalSchemaLog(
                router, controller, parts::settings, parts.storage().threads()));
        parts.liveSettings().watch(unused -> {
            policySweeps.settingsChanged();
            groups.settingsChanged();
            transactions.settingsChanged();
        });
    }

    public MetadataController controller() {
        return controller;
    }

    public PartitionRouter router() {
        return router;
    }

    public OffsetsTopic offsetsTopic() {
        return offsetsTopic;
    }

    public GroupCoordinators groups() {
        return groups;
    }

    public TransactionCoordinators transactions() {
        return transactions;
    }

    public SharePartitions shares() {
        return shares;
    }

    public SchemaLog schemaLog() {
        return schemaLog;
    }

    public TrafficStats traffic() {
        return traffic;
    }

    public ProgressSource progress() {
        return progress;
    }

    /** Has the replica compact and tier its partitions for as long as it is online. */
    public void startSweeps(LaneReplica replica) {
        replicas.values().removeIf(earlier -> !earlier.isOnline());
        replicas.put(replica.id(), replica);
        policySweeps.schedule(replica);
    }

    public void servePartitions(Lane lane) {
        dataLanes.put(lane.id(), lane);
        policySweeps.expire(lane);
    }

    /** For a lane of any kind that this node no longer leads. Call it on the lane's loop. */
    public void resign(Lane lane) {
        dataLanes.remove(lane.id(), lane);
        offsetsTopic.resign(lane);
        groups.resign(lane.id());
        transactions.resign(lane.id());
    }

    public List<ApiHandler<?>> handlers(NetworkMemory memory, FetchStats fetchStats, RegisteredIds schemas) {
        ReadExecutors tiers = parts.readers();
        RecordBuffers recordBuffers =
                new RecordBuffers(memory.allocator(), memory.responses().availableBytes());
        Supplier<FetchContext> fetches = parts.liveSettings()
                .derive(settings -> new FetchContext(
                        router,
                        FetchOptions.from(settings),
                        recordBuffers,
                        memory.responses(),
                        tiers,
                        fetchStats,
                        parts.storage().budget()));
        List<ApiHandler<?>> handlers = new ArrayList<>(List.of(
                new ProduceHandler(router, enroller, traffic, schemas),
                new FetchHandler(fetches),
                new ListOffsetsHandler(router, tiers),
                new OffsetForLeaderEpochHandler(router),
                new DeleteRecordsHandler(router)));
        handlers.addAll(
                AdminApis.handlers(controller, offsetsTopic.catalog(), router.topology(), parts.liveSettings()));
        handlers.addAll(ReplicaApis.handlers(
                router,
                replicas,
                controller,
                parts.settings(),
                parts.directory().path(),
                tiers.local()));
        handlers.addAll(shares.handlers(fetches));
        handlers.addAll(groups.handlers());
        handlers.add(groups.transactions().commitHandler(offsetsTopic.catalog(), enroller));
        handlers.addAll(transactions.handlers(router, aborter));
        return handlers;
    }
}
