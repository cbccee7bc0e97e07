package dev.weir.broker;

import dev.weir.broker.access.AccessControl;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.channel.ChannelAnswers;
import dev.weir.broker.channel.ChannelHandler;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.host.ClusterOperations;
import dev.weir.broker.host.LagReports;
import dev.weir.broker.host.LaneProvider;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.lag.BrokerSource;
import dev.weir.broker.lag.LagAllowance;
import dev.weir.broker.lag.SharedReports;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.offsets.TierUsageCollector;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.shard.BlockingPools;
import dev.weir.broker.shard.ShardGroup;
import dev.weir.broker.stats.BrokerStats;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.broker.stats.DiskUsage;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TimedDisk;
import dev.weir.broker.stats.TrafficStats;
import dev.weir.channel.ClusterState;
import dev.weir.lag.monitor.LagModel;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.LaneStorage;
import dev.weir.log.lane.ScrubSchedule;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.FileCache;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.ScrubSettings;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import io.netty.buffer.PooledByteBufAllocator;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. Starting and closing block, and belong on no shard. */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
    private static final int FOUNDING_NODE_ID = 1;

    private final Deque<AutoCloseable> closeInOrder;
    private final FetchStats fetchStats = new FetchStats();
    private final StateBudget budget;
    private final BrokerStats stats;
    private final LaneProvider laneProvider;
    private final CompletableFuture<Running> running;
    private final Endpoint listening;
    private final Endpoint advertised;
    private final Map<String, Endpoint> otherListeners;

    private Broker(
            BrokerConfig config,
            LaneProvider.Factory host,
            Disk plainDisk,
            InstantSource wallClock,
            Deque<AutoCloseable> closeInOrder)
            throws IOException {
        this.closeInOrder = closeInOrder;
        TimedDisk disk = new TimedDisk(plainDisk, System::nanoTime);
        Settings settings = config.settings();
        LiveSettings live = config.liveSettings();
        ResourceSizing sizing = ResourceSizing.of(settings);
        int nodeId = settings.get(ClusterSettings.NODE_ID).orElse(FOUNDING_NODE_ID);
        DataDirectory directory = closeOnShutdown(DataDirectory.open(config.dataDir(), nodeId));
        if (settings.isSet(ClusterSettings.NODE_ID) && directory.nodeId() != nodeId) {
            throw new IOException("data directory %s belongs to node %d, not to node %d"
                    .formatted(directory.path(), directory.nodeId(), nodeId));
        }
        BlockingPools pools = new BlockingPools(sizing.shards());
        FileCache files = new FileCache(disk, ResourceSizing.openSegmentFiles(), pools.storage());
        closeOnShutdown(files::closeAll);
        ShardGroup shards = closeOnShutdown(new ShardGroup(sizing.shards(), wallClock));
        closeOnShutdown(pools);
        SegmentArchive archive = config.archive().open(directory);
        if (archive != null) {
            closeOnShutdown(archive);
        }
        budget = new StateBudget(LimitSettings.clientStateBytes(settings), new RecordWeights());
        LaneStorage storage = new LaneStorage(
                disk,
                new DiskSpace(disk, directory.path(), settings.get(NodeSettings.STORAGE_MIN_FREE_BYTES)),
                files,
                pools.storage(),
                new SecureRandom(),
                LaneLimits.of(settings.get(NodeSettings.JOURNAL_CHECKPOINT_BYTES), sizing.gatherBytes())
                        .following(() -> live.get(NodeSettings.JOURNAL_CHECKPOINT_BYTES)),
                new ScrubSchedule(
                        new ByteRateLimiter(settings.get(ScrubSettings.STORAGE_SCRUB_BYTES_PER_SECOND)),
                        () -> live.get(ScrubSettings.STORAGE_SCRUB_INTERVAL_MS)),
                directory.nodeId(),
                archive,
                budget,
                new DamageCounts());
        live.watch(now -> {
            budget.setLimitBytes(LimitSettings.clientStateBytes(now));
            storage.space().setFloorBytes(now.get(NodeSettings.STORAGE_MIN_FREE_BYTES));
            storage.scrub().throttle().setBytesPerSecond(now.get(ScrubSettings.STORAGE_SCRUB_BYTES_PER_SECOND));
        });
        PooledByteBufAllocator allocator = sizing.newAllocator();
        NetworkMemory memory = new NetworkMemory(
                allocator, sizing.requestBytesPerShard(), new ResponseBudget(sizing.responseBytes()), budget);
        RequestStats requests = new RequestStats();
        ClientPorts ports = closeOnShutdown(new ClientPorts(live, shards, memory, requests));
        ports.bind(config);
        stats = new BrokerStats(
                requests,
                ports::connectionCount,
                fetchStats,
                disk,
                new DiskUsage(directory.path(), System::nanoTime),
                storage.damage(),
                allocator.metric()::usedDirectMemory);
        listening = ports.listening();
        advertised = ports.advertised();
        otherListeners = ports.otherListeners();
        NodeIdentity node = new NodeIdentity(
                directory.clusterId(),
                directory.nodeId(),
                advertised.host(),
                advertised.port(),
                settings.get(NodeSettings.RACK).orElse(null),
                ports.otherListeners());
        laneProvider = closeOnShutdown(host.start(new NodeParts(
                live,
                directory,
                storage,
                shards,
                new ReadExecutors(pools.readers(), archive == null ? pools.readers() : archive.readThreads()),
                node,
                sizing.compactionKeyBytes(sizing.shards()),
                disk::longestWaitNanos)));
        // Clients go before the lanes do.
        closeInOrder.remove(ports);
        closeOnShutdown(ports);
        running = laneProvider
                .services()
                .thenApply(services ->
                        serve(services, live, shards, ports, services.handlers(memory, fetchStats, config.schemas())));
        if (running.isDone()) {
            running.join();
        } else {
            // The wait for peers has no bound, and a client that is held up here would ask no other node.
            ports.rejectConnections();
        }
    }

    private Running serve(
            BrokerServices services,
            LiveSettings settings,
            ShardGroup shards,
            ClientPorts ports,
            List<ApiHandler<?>> handlers) {
        requireStoreForTieredTopics(services.controller().catalog(), settings.initial());
        AccessControl access = closeOnShutdown(AccessControl.start(
                services.controller(), services.offsetsTopic().catalog(), settings));
        PartitionRouter router = services.router();
        boolean clustered = settings.get(ClusterSettings.PEERS).isPresent();
        BrokerSource source = new BrokerSource(
                router.catalog(),
                router.lanes(),
                services.progress(),
                services.shares(),
                shards.all().get(0),
                new LagAllowance(budget, clustered));
        Supplier<Duration> window = () -> Duration.ofMillis(settings.get(NodeSettings.LAG_WINDOW_MS));
        LagReports reports = laneProvider.lagFrom(
                closeOnShutdown(LagMonitor.start(new LagModel(source, window, Duration.ofSeconds(1)))));
        LagReports lag = clustered
                ? new LagReports(new SharedReports(reports.next()), reports.ownShare(), reports.mark())
                : reports;
        var answers = new ChannelAnswers(access.authorizer(), router, lag.next(), laneProvider.operations());
        HandlerTable table = new HandlerTable(
                access.guard(handlers, all -> ChannelHandler.addTo(laneProvider.route(all), answers)),
                router.topology().self());
        laneProvider.serving();
        ports.serve(table, services.traffic());
        return new Running(access, lag, router, services.traffic(), services.schemaLog());
    }

    private static void requireStoreForTieredTopics(Catalog catalog, Settings settings) {
        for (Topic topic : catalog.topics()) {
            TierPolicy tier = topic.policy().tier();
            if (tier != null
                    && !tier.deletesRemoteRecords()
                    && settings.get(TierSettings.CLOUD_STORAGE_URL).isEmpty()) {
                throw new StartupException(
                        "topic '%s' has remote.storage.enable, so %s must be set"
                                .formatted(topic.name(), TierSettings.CLOUD_STORAGE_URL),
                        null);
            }
        }
    }

    /** For one node of a cluster. It returns at once, since the others may be yet to start. */
    public static Broker start(BrokerConfig config, LaneProvider.Factory cluster) {
        return start(config, cluster, new LocalDisk(), InstantSource.system());
    }

    /** Returns once the broker serves clients. Throws {@link StartupException}, having left nothing running. */
    public static Broker start(BrokerConfig config) {
        return start(config, new LocalDisk(), InstantSource.system());
    }

    /** With the lanes on the given disk, which a test can make fail, and on a wall clock that it can set. */
    public static Broker start(BrokerConfig config, Disk disk, InstantSource wallClock) {
        return start(config, SingleNodeLanes::new, disk, wallClock);
    }

    private static Broker start(BrokerConfig config, LaneProvider.Factory host, Disk disk, InstantSource wallClock) {
        Deque<AutoCloseable> closeInOrder = new ConcurrentLinkedDeque<>();
        try {
            return new Broker(config, host, disk, wallClock, closeInOrder);
        } catch (IOException | RuntimeException failure) {
            closeAll(closeInOrder);
            throw StartupException.of(failure);
        } catch (Error failure) {
            closeAll(closeInOrder);
            throw failure;
        }
    }

    private <T extends AutoCloseable> T closeOnShutdown(T part) {
        closeInOrder.push(part);
        return part;
    }

    public Endpoint listening() {
        return listening;
    }

    public Endpoint advertised() {
        return advertised;
    }

    public Endpoint advertised(String listener) {
        return otherListeners.getOrDefault(listener, advertised);
    }

    public FetchStats fetchStats() {
        return fetchStats;
    }

    public StateBudget budget() {
        return budget;
    }

    public BrokerStats stats() {
        return stats;
    }

    /** Completes once the broker serves clients. */
    public CompletableFuture<?> ready() {
        return running.copy();
    }

    /** Completes with the reason, if the node cannot go on in its cluster. */
    public CompletableFuture<String> refusal() {
        CompletableFuture<String> refusal = laneProvider.refusal().copy();
        var unused = running.whenComplete((parts, failure) -> {
            if (failure != null) {
                refusal.complete(String.valueOf(StartupException.of(failure).getMessage()));
            }
        });
        return refusal;
    }

    /** Waits until the broker is ready. */
    public AccessControl access() {
        return running.join().access();
    }

    /** Waits until the broker is ready. */
    public LagReports lag() {
        return running.join().lag();
    }

    /** Waits until the broker is ready. */
    public TrafficStats traffic() {
        return running.join().traffic();
    }

    /** Waits until the broker is ready. */
    public SchemaLog schemaLog() {
        return running.join().schemaLog();
    }

    /** Waits until the broker is ready. */
    public Catalog catalog() {
        return running.join().router().catalog();
    }

    /** Call it once the broker is ready. It waits for no other node and for no disk. */
    public ClusterFigures figures() {
        return laneProvider.figures();
    }

    /** What the admin channel would say. It waits for no other node. */
    public ClusterState clusterState() {
        return laneProvider.operations().map(ClusterOperations::status).orElse(ClusterState.ALONE);
    }

    /** Empty once the node's replicas have caught up after its start. Does not block. */
    public Optional<String> whyNotCaughtUp() {
        return laneProvider.whyNotCaughtUp();
    }

    /** By topic, for the partitions of tiered topics that this node leads. Blocks. */
    public Map<String, TierUsage> tierUsage() {
        return TierUsageCollector.of(running.join().router());
    }

    /** Closes the connections, syncs the journals and frees everything. Closing again does nothing. */
    @Override
    public synchronized void close() {
        if (!closeInOrder.isEmpty()) {
            laneProvider.handOver();
        }
        closeAll(closeInOrder);
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        while (!parts.isEmpty()) {
            try {
                parts.pop().close();
            } catch (Exception failure) {
                LOG.warn("A part of the broker did not close cleanly", failure);
            }
        }
    }

    private record Running(
            AccessControl access, LagReports lag, PartitionRouter router, TrafficStats traffic, SchemaLog schemaLog) {}
}
