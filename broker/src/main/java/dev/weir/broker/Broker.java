package dev.weir.broker;

import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.config.BrokerConfig;
import dev.weir.broker.config.Endpoint;
import dev.weir.broker.config.NodeSettings;
import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.net.KafkaListener;
import dev.weir.broker.net.NetworkMemory;
import dev.weir.broker.shard.BlockingPools;
import dev.weir.broker.shard.Shards;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.LaneLimits;
import dev.weir.log.lane.Storage;
import dev.weir.log.segment.FileCache;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running broker. Starting and closing block, and belong on no shard. */
public final class Broker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broker.class);
    private static final int FOUNDING_NODE_ID = 1;

    private final Deque<AutoCloseable> closeInOrder;
    private final FetchStats fetchStats = new FetchStats();
    private final Endpoint listening;
    private final Endpoint advertised;

    private Broker(BrokerConfig config, Disk disk, Deque<AutoCloseable> closeInOrder) throws IOException {
        this.closeInOrder = closeInOrder;
        Settings settings = config.settings();
        Sizing sizing = Sizing.of(settings);
        DataDirectory directory = owned(DataDirectory.open(config.dataDir(), FOUNDING_NODE_ID));
        BlockingPools pools = new BlockingPools(sizing.shards());
        FileCache files = new FileCache(disk, Sizing.openSegmentFiles(), pools.storage());
        owned(files::closeAll);
        Shards shards = owned(new Shards(sizing.shards()));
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
                settings.get(NodeSettings.KAFKA_REQUEST_MAX_BYTES),
                sizing.requestBytesPerShard(),
                new ResponseBudget(sizing.responseBytes()));
        KafkaListener listener = owned(listen(config.listen(), shards, memory));
        listening = new Endpoint(config.listen().host(), listener.address().getPort());
        advertised = advertisedAddress(config, listener.address());
        NodeIdentity node = new NodeIdentity(
                directory.clusterId(),
                directory.nodeId(),
                advertised.host(),
                advertised.port(),
                settings.get(NodeSettings.RACK).orElse(null));

        Services services = Services.start(lanes, node, settings, sizing.shards());
        listener.serve(new HandlerTable(services.handlers(memory, pools.readers(), fetchStats), node));
    }

    /** Returns once the broker serves clients. Throws {@link StartupException}, having left nothing running. */
    public static Broker start(BrokerConfig config) {
        return start(config, new LocalDisk());
    }

    /** With the lanes on the given disk, which a test can make fail. */
    public static Broker start(BrokerConfig config, Disk disk) {
        Deque<AutoCloseable> closeInOrder = new ArrayDeque<>();
        try {
            return new Broker(config, disk, closeInOrder);
        } catch (IOException | RuntimeException failure) {
            closeAll(closeInOrder);
            throw StartupException.of(failure);
        }
    }

    private <T extends AutoCloseable> T owned(T part) {
        closeInOrder.push(part);
        return part;
    }

    private static KafkaListener listen(Endpoint endpoint, Shards shards, NetworkMemory memory) {
        try {
            InetAddress host = InetAddress.getByName(endpoint.host());
            return new KafkaListener(new InetSocketAddress(host, endpoint.port()), shards, memory);
        } catch (IOException failure) {
            String reason = failure instanceof UnknownHostException ? "the host is unknown" : failure.getMessage();
            throw new StartupException("cannot listen on " + endpoint + ": " + reason, failure);
        }
    }

    private static Endpoint advertisedAddress(BrokerConfig config, InetSocketAddress bound) {
        Endpoint given = config.advertise();
        if (given != null) {
            return given.port() == 0 ? new Endpoint(given.host(), bound.getPort()) : given;
        }
        if (!bound.getAddress().isAnyLocalAddress()) {
            return new Endpoint(config.listen().host(), bound.getPort());
        }
        try {
            return new Endpoint(InetAddress.getLocalHost().getHostName(), bound.getPort());
        } catch (UnknownHostException failure) {
            throw new StartupException(
                    "this machine's name does not resolve, so say with --advertise how clients reach it", failure);
        }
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
