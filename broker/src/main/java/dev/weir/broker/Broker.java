package dev.weir.broker;

import dev.weir.broker.access.AccessControl;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.config.BrokerConfig;
import dev.weir.broker.config.Endpoint;
import dev.weir.broker.config.NodeSettings;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.lag.BrokerSource;
import dev.weir.broker.lag.LagResourceHandler;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.shard.BlockingPools;
import dev.weir.broker.shard.Shards;
import dev.weir.broker.stats.BrokerStats;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TimedDisk;
import dev.weir.lag.monitor.LagModel;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.Storage;
import dev.weir.log.segment.FileCache;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. Starting and closing block, and belong on no shard. */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
    private static final int FOUNDING_NODE_ID = 1;

    private final Deque<AutoCloseable> closeInOrder;
    private final FetchStats fetchStats = new FetchStats();
    private final BrokerStats stats;
    private final LagMonitor lag;
    private final AccessControl access;
    private final Endpoint listening;
    private final Endpoint advertised;

    private Broker(BrokerConfig config, Disk plainDisk, InstantSource wallClock, Deque<AutoCloseable> closeInOrder)
            throws IOException {
        this.closeInOrder = closeInOrder;
        TimedDisk disk = new TimedDisk(plainDisk, System::nanoTime);
        Settings settings = config.settings();
        Sizing sizing = Sizing.of(settings);
        DataDirectory directory = owned(DataDirectory.open(config.dataDir(), FOUNDING_NODE_ID));
        BlockingPools pools = new BlockingPools(sizing.shards());
        FileCache files = new FileCache(disk, Sizing.openSegmentFiles(), pools.storage());
        owned(files::closeAll);
        Shards shards = owned(new Shards(sizing.shards(), wallClock));
        owned(pools);
        Storage storage = new Storage(
                disk,
                new DiskSpace(disk, directory.path(), settings.get(NodeSettings.STORAGE_MIN_FREE_BYTES)),
                files,
                pools.storage(),
                new SecureRandom(),
                LaneLimits.of(settings.get(NodeSettings.JOURNAL_CHECKPOINT_BYTES), sizing.gatherBytes()),
                directory.nodeId());
        OpenLanes lanes = owned(new OpenLanes(directory, storage, shards));

        NetworkMemory memory = new NetworkMemory(
                sizing.newAllocator(),
                sizing.maxRequestBytes(settings),
                sizing.requestBytesPerShard(),
                new ResponseBudget(sizing.responseBytes()));
        RequestStats requests = new RequestStats();
        ClientPorts ports = owned(new ClientPorts(settings, shards, memory, requests));
        ports.bind(config);
        stats = new BrokerStats(requests, ports::connectionCount, fetchStats, disk, directory.path());
        listening = ports.listening();
        advertised = ports.advertised();
        NodeIdentity node = new NodeIdentity(
                directory.clusterId(),
                directory.nodeId(),
                advertised.host(),
                advertised.port(),
                settings.get(NodeSettings.RACK).orElse(null));

        Services services = Services.start(lanes, node, settings, sizing.shards());
        access = owned(AccessControl.start(services.controller(), settings));
        BrokerSource source = new BrokerSource(
                services.controller().catalog(),
                services.dataLanes(),
                services.groups(),
                shards.all().get(0));
        Duration window = Duration.ofMillis(settings.get(NodeSettings.LAG_WINDOW_MS));
        lag = owned(LagMonitor.start(new LagModel(source, window, Duration.ofSeconds(1))));
        List<ApiHandler<?>> handlers = services.handlers(memory, pools.readers(), fetchStats);
        ports.serve(new HandlerTable(
                access.guard(
                        LagResourceHandler.addTo(handlers, lag, exchange -> access.rightsOf(exchange)::visiblePartOf)),
                node));
    }

    /** Returns once the broker serves clients. Throws {@link StartupException}, having left nothing running. */
    public static Broker start(BrokerConfig config) {
        return start(config, new LocalDisk(), InstantSource.system());
    }

    /** With the lanes on the given disk, which a test can make fail, and on a wall clock that it can set. */
    public static Broker start(BrokerConfig config, Disk disk, InstantSource wallClock) {
        Deque<AutoCloseable> closeInOrder = new ArrayDeque<>();
        try {
            return new Broker(config, disk, wallClock, closeInOrder);
        } catch (IOException | RuntimeException failure) {
            closeAll(closeInOrder);
            throw StartupException.of(failure);
        }
    }

    private <T extends AutoCloseable> T owned(T part) {
        closeInOrder.push(part);
        return part;
    }

    public Endpoint listening() {
        return listening;
    }

    public Endpoint advertised() {
        return advertised;
    }

    public FetchStats fetchStats() {
        return fetchStats;
    }

    public BrokerStats stats() {
        return stats;
    }

    public AccessControl access() {
        return access;
    }

    public LagMonitor lag() {
        return lag;
    }

    /** Closes the connections, syncs the journals and frees everything. Closing again does nothing. */
    @Override
    public synchronized void close() {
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
}
