package dev.weir.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.host.LagReports;
import dev.weir.broker.host.LaneProvider;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.calls.ClusterController;
import dev.weir.cluster.calls.ClusterLagReports;
import dev.weir.cluster.calls.ClusterLaneAccess;
import dev.weir.cluster.calls.ClusterTopology;
import dev.weir.cluster.calls.ControllerForwarder;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.calls.LeaderHints;
import dev.weir.cluster.calls.MetadataSync;
import dev.weir.cluster.calls.OperatorCalls;
import dev.weir.cluster.calls.PeerBudgets;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerTls;
import dev.weir.cluster.raft.RaftHost;
import dev.weir.cluster.raft.RaftLane;
import dev.weir.cluster.raft.RaftServer;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.NodeReports;
import dev.weir.cluster.view.StorageReport;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.TopicId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Supplies a broker with lanes that are replicated across nodes. It wires the parts, and takes the node through its phases. */
public final class ClusterNode implements LaneProvider {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

    /** Long enough for a client that is told of a new leader to have asked. */
    private static final long LINGER_MILLIS = 300;

    private final NodeParts parts;
    private final DataDirectory directory;
    private final SortedMap<Integer, Endpoint> peers;
    private final Duration electionTimeout;
    private final ReconcileLoop reconcileLoop = new ReconcileLoop();
    private final MetadataMirror mirror;
    private final PeerAdmissions peerAdmissions;
    private final PeerNetwork network;
    private final NodeReports reports;
    private final LeaderClient leaders;
    private final LeadershipListener leadershipListener;
    private final MetadataSync sync;
    private final ControllerForwarder forwarding;
    private final OperatorCalls operator;
    private final LayoutController layoutController;
    private final ReplicaReconciler replicaReconciler = new ReplicaReconciler();
    private final WaitLog waitLog;
    private final DiskWatch diskWatch;
    private final CompletableFuture<BrokerServices> services = new CompletableFuture<>();
    private final CompletableFuture<String> refusal = new CompletableFuture<>();
    private final CompletableFuture<Boolean> handedOver = new CompletableFuture<>();
    private volatile ClusterView view = ClusterView.EMPTY;
    private volatile NodeReport.Phase phase = NodeReport.Phase.STARTING;
    private volatile @Nullable LocalReplicas replicas;
    private CompletableFuture<Boolean> caughtUp = CompletableFuture.completedFuture(false);
    private boolean entering;

    public ClusterNode(NodeParts parts) throws IOException {
        this.parts = parts;
        Settings settings = parts.settings();
        Executor blocking = parts.storage().threads();
        directory = parts.directory();
        peers = ClusterSettings.peers(settings);
        electionTimeout = Duration.ofMillis(settings.get(ClusterSettings.RAFT_ELECTION_TIMEOUT_MS));
        waitLog = new WaitLog(electionTimeout.multipliedBy(2));
        diskWatch = new DiskWatch(parts.diskWaitNanos(), electionTimeout);
        mirror = new MetadataMirror(settings, this::topicDeleted, this::metadataChanged);
        PeerTls tls = PeerPort.tlsOf(settings);
        peerAdmissions = new PeerAdmissions(directory, peers, mirror::layout, reconcileLoop::lookSoon);
        network = new PeerNetwork(
                directory.nodeId(),
                (parts.shards().all().size() + 1) / 2,
                electionTimeout.multipliedBy(2),
                blocking,
                peerAdmissions,
                tls);
        reports = new NodeReports(network, electionTimeout.multipliedBy(2), reconcileLoop::lookSoon);
        leaders = new LeaderClient(network, () -> view, blocking);
        leadershipListener = new LeadershipListener(settings, mirror, leaders, reconcileLoop::lookSoon);
        sync = new MetadataSync(leaders, mirror, leadershipListener::metadataLane);
        forwarding = new ControllerForwarder(leaders, sync, leadershipListener::metadataLane);
        operator = new OperatorCalls(leaders, mirror.catalog());
        layoutController = new LayoutController(network, peers, mirror, leadershipListener, sync, reconcileLoop);
        RaftServer.serve(network, blocking, this::replicaOf);
        try {
            PeerPort.open(network, peerAddress(), settings);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        reconcileLoop.start(this::reconcile);
    }

    private Endpoint peerAddress() {
        return requireNonNull(peers.get(directory.nodeId()));
    }

    private @Nullable RaftLane replicaOf(LaneId lane) {
        LocalReplicas held = replicas;
        return held == null ? null : held.get(lane);
    }

    private void topicDeleted(TopicId topic) {
        leadershipListener.topicDeleted(topic);
    }

    private void metadataChanged() {
        sync.advanced();
        reconcileLoop.lookSoon();
    }

    private void reconcile() {
        network.connectTo(peerAdmissions.addresses());
        peerAdmissions.refusal().ifPresent(refusal::complete);
        LocalReplicas held = replicas;
        if (held != null) {
            lookAfter(held);
            return;
        }
        try {
            if (!refusal.isDone() && (directory.isClustered() || foundOrJoin())) {
                openReplicas();
            }
        } catch (IOException failure) {
            refusal.complete(String.valueOf(failure.getMessage()));
        }
    }

    private boolean foundOrJoin() throws IOException {
        Optional<String> invitation = directory.isEmpty() ? peerAdmissions.invitation() : Optional.empty();
        if (invitation.isPresent()) {
            directory.join(invitation.get());
            LOG.info("Joining cluster {}", directory.clusterId());
        } else if (peerAdmissions.shouldFound()) {
            // A lane that has a journal and no vote is opened as its own first member.
            parts.storage().disk().createDirectories(new LaneFiles(directory.directoryOf(LaneId.METADATA)).journal());
            directory.join(directory.clusterId());
            LOG.info("Founding cluster {}", directory.clusterId());
        } else {
            List<Integer> others = peers.keySet().stream()
                    .filter(node -> node != directory.nodeId())
                    .toList();
            waitLog.hold("This node is in no cluster yet, and waits for "
                    + WaitLog.ofNodes(others, peerAdmissions::troubleWith));
        }
        return directory.isClustered();
    }

    private void openReplicas() throws IOException {
        directory.markUsed();
        RaftHost host = new RaftHost(
                directory.clusterId(),
                parts.storage(),
                network,
                leaders.blocking(),
                electionTimeout,
                parts.settings().get(ClusterSettings.RAFT_JOURNAL_BYTES),
                new ByteRateLimiter(parts.settings().get(ClusterSettings.RAFT_COPY_BYTES_PER_SECOND)),
                diskWatch::hangs);
        LocalReplicas opened = new LocalReplicas(parts, host, leadershipListener::listenerFor, reconcileLoop::lookSoon);
        replicas = opened;
        opened.openStored();
    }

    private void lookAfter(LocalReplicas held) {
        List<RaftLane> working = held.working();
        diskWatch.check(working, view);
        List<ReplicaStatus> statuses = working.stream().map(RaftLane::status).toList();
        ClusterLayout layout = mirror.layout();
        reports.publish(new NodeReport(
                parts.identity().inCluster(directory.clusterId()),
                peerAddress(),
                directory.directoryId(),
                parts.shards().all().size(),
                phase,
                mirror.index(),
                layout.nodes().stream().collect(Collectors.toMap(NodeRecord::id, NodeRecord::directoryId)),
                statuses,
                new StorageReport(StorageReport.FORMAT_VERSION, diskWatch.hangs(), held.damage(working))));
        ClusterView now = reports.view(layout);
        view = now;
        held.failureOf(LaneId.METADATA, peers.size() > 1)
                .or(() -> exclusion(now))
                .ifPresent(refusal::complete);
        waitLog.hold(WaitLog.ofLanes(statuses, now, peerAdmissions::troubleWith));
        layoutController.reconcile(now);
        boolean stopping = phase == NodeReport.Phase.STOPPING;
        if (!stopping && !refusal.isDone()) {
            held.repair(now);
        }
        if (sync.isCurrent() || stopping) {
            working.forEach(replica -> replicaReconciler.reconcile(replica, now, stopping));
        }
        if (stopping) {
            noteHandOver(statuses, now);
        } else if (sync.isCurrent() && layout.equals(mirror.layout()) && !refusal.isDone()) {
            held.follow(now);
            enterService(layout);
        }
    }

    /** Only the metadata's leader is sure to know the members. */
    private Optional<String> exclusion(ClusterView now) {
        ClusterView.Leader leader = now.leader(LaneId.METADATA);
        NodeReport report = leader == null ? null : now.report(leader.node());
        if (report == null
                || report.members().isEmpty()
                || report.metadataIndex() < mirror.index()
                || !now.serves(report.node())) {
            return Optional.empty();
        }
        Long expected = report.members().get(directory.nodeId());
        if (expected == null) {
            return mirror.index() == 0
                    ? Optional.empty()
                    : Optional.of("node %d has been removed from its cluster. To add it again, empty %s first"
                            .formatted(directory.nodeId(), directory.path()));
        }
        return expected == 0 || expected == directory.directoryId()
                ? Optional.empty()
                : Optional.of("node %d has been replaced, so %s is no longer its data directory"
                        .formatted(directory.nodeId(), directory.path()));
    }

    /** Clients are served only with metadata that is no older than this start, since it holds their permissions too. */
    private void enterService(ClusterLayout layout) {
        if (entering || !caughtUp.isDone()) {
            return;
        }
        if (!caughtUp.join()) {
            caughtUp = sync.catchUp().whenComplete((current, failure) -> reconcileLoop.lookSoon());
        } else if (!layout.laneOfSlot().isEmpty()) {
            entering = true;
            WaitLog.ofPeers(peers, directory.nodeId(), layout).ifPresent(difference -> LOG.warn("{}", difference));
            var controller = new ClusterController(
                    mirror,
                    leaders,
                    sync,
                    forwarding,
                    leadershipListener::metadataTerm,
                    layoutController::provideLanes);
            var topology = new ClusterTopology(parts.identity().inCluster(directory.clusterId()), leaders, operator);
            BrokerServices built = new BrokerServices(
                    parts,
                    controller,
                    layout.laneOfSlot(),
                    topology,
                    new ClusterLaneAccess(mirror.catalog(), leaders, sync));
            PeerBudgets.exchange(
                    leaders.network(),
                    parts.storage().budget(),
                    parts.shards().all().get(0));
            leadershipListener.serveWith(built, sync);
            leaders.blocking().execute(() -> services.complete(built));
        }
    }

    /** A lane that no other running node could lead is not waited for. */
    private void noteHandOver(List<ReplicaStatus> statuses, ClusterView now) {
        boolean waits = statuses.stream().anyMatch(replica -> {
            ClusterView.Leader leader = now.leader(replica.lane());
            List<RaftVoter> voters = replica.members().voters();
            long others = voters.stream()
                    .map(voter -> now.report(voter.node()))
                    .filter(report -> report != null && report.phase() == NodeReport.Phase.UP)
                    .count();
            return (leader == null || leader.node() == directory.nodeId()) && others > voters.size() / 2;
        });
        if (!waits) {
            handedOver.complete(true);
        }
    }

    @Override
    public CompletableFuture<BrokerServices> services() {
        return services;
    }

    @Override
    public CompletableFuture<String> refusal() {
        return refusal;
    }

    @Override
    public List<ApiHandler<?>> route(List<ApiHandler<?>> handlers) {
        LeaderHints hints = new LeaderHints(services.join().router());
        return handlers.stream()
                .<ApiHandler<?>>map(handler -> operator.route(forwarding.route(hints.route(handler))))
                .toList();
    }

    @Override
    public LagReports lagFrom(LagMonitor own) {
        ClusterLagReports lag = new ClusterLagReports(own, mirror.catalog(), leaders);
        return new LagReports(lag::next, lag::shareOf, lag::mark);
    }

    /** The node's own view says that it serves before any client can ask. */
    @Override
    public void serving() {
        CompletableFuture<Boolean> seen = new CompletableFuture<>();
        reconcileLoop.runThenLook(() -> phase = NodeReport.Phase.UP);
        reconcileLoop.runThenLook(() -> seen.complete(true));
        seen.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
    }

    @Override
    public void handOver() {
        if (phase != NodeReport.Phase.UP || refusal.isDone()) {
            return;
        }
        reconcileLoop.runThenLook(() -> phase = NodeReport.Phase.STOPPING);
        if (!handedOver
                .completeOnTimeout(false, 4 * electionTimeout.toMillis(), TimeUnit.MILLISECONDS)
                .join()) {
            LOG.warn("Stopping although not every lane has been taken over");
        }
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, LINGER_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public void close() {
        reconcileLoop.close();
        LocalReplicas held = replicas;
        if (held != null) {
            held.close();
        }
        network.close();
    }
}
