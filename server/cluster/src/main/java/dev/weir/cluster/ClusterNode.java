package dev.weir.cluster;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.host.ClusterOperations;
import dev.weir.broker.host.LagReports;
import dev.weir.broker.host.LaneProvider;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.shard.Shard;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.cluster.calls.ClusterLagReports;
import dev.weir.cluster.calls.LeaderHints;
import dev.weir.cluster.calls.PeerBudgets;
import dev.weir.cluster.peer.NettyTransport;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.raft.RaftHost;
import dev.weir.cluster.raft.RaftReplicaStore;
import dev.weir.cluster.raft.ReplicaStore;
import dev.weir.cluster.recovery.OrderFileWatch;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.settings.Settings;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.local.LocalIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Supplies a broker with lanes that are replicated across nodes. It gives a {@link ClusterMember} real threads, sockets and JRaft. */
public final class ClusterNode implements LaneProvider {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

    /** Long enough for a client that is told of a new leader to have asked. */
    private static final long LINGER_MILLIS = 300;

    private final NodeParts parts;
    private final Duration electionTimeout;
    private final NettyTransport transport;
    private final EventLoopGroup reconcileThread;
    private final ByteRateLimiter copies;
    private final ClusterMember member;
    private final CompletableFuture<BrokerServices> services;

    public ClusterNode(NodeParts parts) throws IOException {
        this.parts = parts;
        Settings settings = parts.settings();
        Executor blocking = parts.storage().threads();
        int shards = parts.shards().all().size();
        electionTimeout = Duration.ofMillis(settings.get(ClusterSettings.RAFT_ELECTION_TIMEOUT_MS));
        transport = new NettyTransport(
                (shards + 1) / 2, ClusterMember.peerPatience(settings), blocking, PeerPort.tlsOf(settings));
        reconcileThread = new MultiThreadIoEventLoopGroup(
                1, new DefaultThreadFactory("weir-reconcile", true), LocalIoHandler.newFactory());
        copies = new ByteRateLimiter(settings.get(ClusterSettings.RAFT_COPY_BYTES_PER_SECOND));
        parts.liveSettings()
                .watch(now -> copies.setBytesPerSecond(now.get(ClusterSettings.RAFT_COPY_BYTES_PER_SECOND)));
        member = new ClusterMember(
                new ClusterMember.Parts(
                        parts.liveSettings(),
                        parts.directory(),
                        parts.identity(),
                        shards,
                        parts.storage().salts().nextLong(),
                        Shard.loopOf(reconcileThread.next()),
                        blocking,
                        transport,
                        parts.diskWaitNanos(),
                        parts.storage().damage(),
                        copies,
                        parts.storage().budget()),
                this::replicaStore);
        // The broker goes on with its start in the thread that completes this.
        services = member.ready().thenApply(this::buildServices).thenApplyAsync(built -> built, blocking);
        try {
            PeerPort.open(transport, member.leaders().network(), member.peerAddress(), settings);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        member.start();
        new OrderFileWatch(
                        parts.directory().path(),
                        member.recovery(),
                        member.leaders().network())
                .start();
    }

    private ReplicaStore replicaStore(PeerNetwork network, BooleanSupplier diskHangs) {

        RaftHost host = new RaftHost(
                parts.directory()::clusterId,
                parts.storage(),
                network,
                parts.storage().threads(),
                electionTimeout,
                () -> parts.settings().get(ClusterSettings.RAFT_JOURNAL_BYTES),
                copies,
                diskHangs);
        return new RaftReplicaStore(host, parts.directory(), parts.shards()::ownerOf);
    }

    private BrokerServices buildServices(ClusterMember.Ready ready) {
        BrokerServices built =
                new BrokerServices(parts, ready.controller(), ready.laneOfSlot(), ready.topology(), ready.laneAccess());
        PeerBudgets.exchange(
                member.leaders().network(),
                parts.storage().budget(),
                parts.shards().all().get(0));
        member.serveWith(built);
        return built;
    }

    @Override
    public CompletableFuture<BrokerServices> services() {
        return services;
    }

    @Override
    public CompletableFuture<String> refusal() {
        return member.refusal();
    }

    @Override
    public List<ApiHandler<?>> route(List<ApiHandler<?>> handlers) {
        LeaderHints hints = new LeaderHints(services.join().router());
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> member.route(hints.route(handler)))
                .toList();
    }

    @Override
    public Optional<ClusterOperations> operations() {
        return Optional.of(member.operatorCalls());
    }

    @Override
    public LagReports lagFrom(LagMonitor own) {
        ClusterLagReports lag = new ClusterLagReports(own, member.catalog(), member.leaders());
        return new LagReports(lag::next, lag::shareOf, lag::mark);
    }

    @Override
    public ClusterFigures figures() {
        return member.figures();
    }

    @Override
    public Optional<String> whyNotCaughtUp() {
        return member.whyNotCaughtUp();
    }

    /** The node's own view says that it serves before any client can ask. */
    @Override
    public void serving() {
        completesWithin(1000, member.announceServing());
    }

    @Override
    public void handOver() {
        if (!member.isServing()) {
            return;
        }
        if (!completesWithin(4 * electionTimeout.toMillis(), member.handOver())) {
            LOG.warn("Stopping although not every lane has been taken over");
        }
        completesWithin(LINGER_MILLIS, new CompletableFuture<>());
    }

    /** By the real clock, since the member's loop may be waiting for a disk that hangs. */
    private static boolean completesWithin(long millis, CompletableFuture<Boolean> future) {
        return future.completeOnTimeout(false, millis, TimeUnit.MILLISECONDS).join();
    }

    @Override
    public void close() {
        reconcileThread.shutdownGracefully(0, 1, TimeUnit.MINUTES).awaitUninterruptibly(1, TimeUnit.MINUTES);
        member.close();
        transport.close();
    }
}
