package dev.weir.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.cluster.calls.ClusterController;
import dev.weir.cluster.calls.ClusterLaneAccess;
import dev.weir.cluster.calls.ClusterTopology;
import dev.weir.cluster.calls.ControllerForwarder;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.calls.MetadataSync;
import dev.weir.cluster.calls.OperatorCalls;
import dev.weir.cluster.peer.PeerNetwork;
import dev.weir.cluster.peer.PeerTransport;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.raft.ReplicaStore;
import dev.weir.cluster.recovery.LostDirectories;
import dev.weir.cluster.recovery.OrphanTransactions;
import dev.weir.cluster.recovery.RecoveryCoordinator;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.LaneMoves;
import dev.weir.cluster.view.MemoryReport;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.NodeReports;
import dev.weir.cluster.view.Readiness;
import dev.weir.cluster.view.StorageReport;
import dev.weir.cluster.view.ViewFigures;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.TopicId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.Endpoint;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's part in its cluster, from founding or joining it to handing its lanes over. Its loop, network and replicas
 * are given to it, so the simulator runs it as a real node does.
 */
public final class ClusterMember {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);
    private static final long MEMORY_INTERVAL_NANOS = 1_000_000_000;

    private final Parts parts;
    private final DataDirectory directory;
    private final SortedMap<Integer, Endpoint> peers;
    private final ReplicaStore store;
    private final LocalReplicas replicas;
    private final ReconcileLoop reconcileLoop;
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
    private final PartitionBalancer balancer;
    private final ReplicaReconciler replicaReconciler = new ReplicaReconciler();
    private final LostDirectories lost;
    private final RecoveryCoordinator recovery;
    private final OrphanTransactions orphans;
    private final WaitLog waitLog;
    private final DiskWatch diskWatch;
    private final Readiness readiness;
    private final LaneMoves laneMoves;
    private final CompletableFuture<Ready> ready = new CompletableFuture<>();
    private final CompletableFuture<String> refusal = new CompletableFuture<>();
    private final CompletableFuture<Boolean> handedOver = new CompletableFuture<>();
    private volatile Metadata metadata = new Metadata(ClusterLayout.EMPTY, 0, 0);
    private volatile ClusterView view = ClusterView.EMPTY;
    private volatile NodeReport.Phase phase = NodeReport.Phase.STARTING;

    private CompletableFuture<Boolean> caughtUp = CompletableFuture.completedFuture(false);
    private boolean opened;
    private MemoryReport memory = MemoryReport.UNKNOWN;
    private long memoryNanos;

    /** The store is made from the network, and from what tells whether the disk hangs. */
    public ClusterMember(Parts parts, BiFunction<PeerNetwork, BooleanSupplier, ReplicaStore> stores) {
        this.parts = parts;
        Settings settings = parts.settings().initial();
        Executor blocking = parts.blocking();
        reconcileLoop = new ReconcileLoop(parts.loop());
        directory = parts.directory();
        peers = ClusterSettings.peers(settings);
        Duration electionTimeout = Duration.ofMillis(settings.get(ClusterSettings.RAFT_ELECTION_TIMEOUT_MS));
        waitLog = new WaitLog(electionTimeout.multipliedBy(2));
        diskWatch = new DiskWatch(parts.diskWaitNanos(), electionTimeout);
        readiness = new Readiness(directory.nodeId());
        laneMoves = new LaneMoves(directory.nodeId());
        mirror = new MetadataMirror(parts.settings(), directory.nodeId(), this::topicDeleted, this::metadataChanged);

        lost = new LostDirectories(directory);
        peerAdmissions = new PeerAdmissions(
                directory,
                lost,
                parts.run(),
                peers,
                mirror::layout,
                this::hasCurrentMetadata,
                reconcileLoop::reconcileSoon);
        network = new PeerNetwork(
                directory.nodeId(), parts.transport(), peerPatience(settings), blocking, peerAdmissions);
        reports = new NodeReports(network, parts.run(), peerPatience(settings), reconcileLoop::reconcileSoon);
        leaders = new LeaderClient(network, () -> view, blocking);
        leadershipListener =
                new LeadershipListener(settings, mirror, leaders, parts.copies(), reconcileLoop::reconcileSoon);
        sync = new MetadataSync(leaders, mirror, leadershipListener::metadataLane);
        forwarding = new ControllerForwarder(leaders, sync, leadershipListener::metadataLane);
        leadershipListener.moveCalls().decideWith(leadershipListener::metadataTerm, sync);
        balancer = new PartitionBalancer(
                leaders,
                mirror.catalog(),
                leadershipListener.moveCalls(),
                () -> parts.settings().get(ClusterSettings.PARTITION_AUTOBALANCING_ENABLED),
                () -> ready.isDone() ? ready.join().controller() : null);
        layoutController =
                new LayoutController(network, peers, mirror, leadershipListener, sync, balancer, reconcileLoop);
        store = stores.apply(network, diskWatch::isHung);
        replicas = new LocalReplicas(
                directory.nodeId(), store, blocking, leadershipListener::listenerFor, reconcileLoop, parts.damage());
        recovery = new RecoveryCoordinator(
                network, new LocalSurvivor(parts, network, replicas, layoutController, reconcileLoop), lost, blocking);
        orphans = new OrphanTransactions(leaders, mirror.catalog(), leadershipListener.led()::get);
        operator = new OperatorCalls(leaders, mirror.catalog(), recovery::submit, balancer::plan);
        try {
            lost.load();
        } catch (IOException failure) {
            refusal.complete(failure.getMessage() + ". Copy that file from another node");
        }
    }

    /** How long a peer may be silent before it counts as down. */
    public static Duration peerPatience(Settings settings) {
        return Duration.ofMillis(settings.get(ClusterSettings.RAFT_ELECTION_TIMEOUT_MS))
                .multipliedBy(2);
    }

    /** Call it once the transport takes connections. */
    public void start() {
        reconcileLoop.start(this::reconcile);
    }

    public LeaderClient leaders() {
        return leaders;
    }

    public RecoveryCoordinator recovery() {
        return recovery;
    }

    public OperatorCalls operatorCalls() {
        return operator;
    }

    public Catalog catalog() {
        return mirror.catalog();
    }

    public Endpoint peerAddress() {
        return requireNonNull(peers.get(directory.nodeId()));
    }

    private boolean hasCurrentMetadata() {
        return sync.isCurrent();
    }

    private void topicDeleted(TopicId topic) {
        leadershipListener.topicDeleted(topic);
    }

    private void metadataChanged() {
        Metadata before = metadata;
        ClusterLayout layout = mirror.layout();
        metadata = new Metadata(
                layout, layout.equals(before.layout()) ? before.layoutIndex() : mirror.index(), mirror.index());
        sync.mirrorAdvanced();
        reconcileLoop.reconcileSoon();
    }

    private void reconcile() {
        network.connectTo(peerAdmissions.addresses());
        peerAdmissions.refusal().ifPresent(refusal::complete);
        if (opened) {
            reconcileReplicas();
            return;
        }
        try {
            if (!refusal.isDone() && (directory.isClustered() || foundOrJoin())) {
                directory.markUsed();
                opened = true;
                replicas.openStored();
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
            store.foundMetadata();
            directory.join(directory.clusterId());
            LOG.info("Founding cluster {}", directory.clusterId());
        } else {
            List<Integer> others = peers.keySet().stream()
                    .filter(node -> node != directory.nodeId())
                    .toList();
            waitLog.report(
                    "This node is in no cluster yet, and waits for "
                            + WaitLog.ofNodes(others, peerAdmissions::troubleWith),
                    reconcileLoop.nowNanos());
        }
        return directory.isClustered();
    }

    /** Every change to a report is sent at once, and these figures may change with each write. */
    private MemoryReport memoryAt(long nowNanos) {
        if (memory.equals(MemoryReport.UNKNOWN) || nowNanos - memoryNanos >= MEMORY_INTERVAL_NANOS) {
            memory = MemoryReport.of(parts.budget());
            memoryNanos = nowNanos;
        }
        return memory;
    }

    private void reconcileReplicas() {
        long nowNanos = reconcileLoop.nowNanos();
        List<Replica> working = replicas.working();
        diskWatch.check(working, view);
        List<ReplicaStatus> statuses = working.stream().map(Replica::status).toList();
        Metadata seen = metadata;
        ClusterLayout layout = seen.layout();
        reports.publish(new NodeReport(
                parts.identity().inCluster(directory.clusterId()),
                peerAddress(),
                directory.directoryId(),
                parts.shards(),
                phase,
                seen.index(),
                layout.nodes().stream().collect(Collectors.toMap(NodeRecord::id, NodeRecord::directoryId)),
                statuses,
                new StorageReport(
                        StorageReport.FORMAT_VERSION,
                        diskWatch.isHung(),
                        replicas.damage(working),
                        memoryAt(nowNanos))));
        ClusterView now = reports.view(layout, seen.layoutIndex());
        view = now;
        laneMoves.observe(now);
        replicas.failureOf(LaneId.METADATA, peers.size() > 1)
                .or(() -> exclusion(now))
                .ifPresent(refusal::complete);
        waitLog.report(WaitLog.ofLanes(statuses, now, peerAdmissions::troubleWith), nowNanos);
        layoutController.reconcile(now);
        boolean stopping = phase == NodeReport.Phase.STOPPING;
        if (!stopping && !refusal.isDone()) {
            replicas.repair(now);
        }
        if (sync.isCurrent() || stopping) {
            working.forEach(replica -> replicaReconciler.reconcile(replica, now, stopping, nowNanos));
        }
        if (stopping) {
            noteHandOver(statuses, now);
        } else if (sync.isCurrent() && layout.equals(mirror.layout()) && !refusal.isDone()) {
            replicas.followLayout(now);
            orphans.check(leadershipListener.led().values(), now);
            balancer.reconcile(now, leadershipListener.metadataTerm());
            enterService(layout);
            if (phase == NodeReport.Phase.UP) {
                readiness.check(now, working);
            }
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
        if (ready.isDone() || !caughtUp.isDone()) {
            return;
        }
        if (!caughtUp.join()) {
            caughtUp = sync.catchUp().whenComplete((current, failure) -> reconcileLoop.reconcileSoon());
        } else if (!layout.laneOfSlot().isEmpty()) {

            WaitLog.ofPeers(peers, directory.nodeId(), layout).ifPresent(difference -> LOG.warn("{}", difference));
            var controller = new ClusterController(
                    mirror,
                    leaders,
                    sync,
                    forwarding,
                    leadershipListener::metadataTerm,
                    layoutController::provideLanes);
            var topology = new ClusterTopology(
                    parts.identity().inCluster(directory.clusterId()), leaders, leadershipListener.followerReads());
            ready.complete(new Ready(
                    controller, layout.laneOfSlot(), topology, new ClusterLaneAccess(mirror.catalog(), leaders, sync)));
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

    /** Completes on the loop, once the node may begin to serve. */
    public CompletableFuture<Ready> ready() {
        return ready;
    }

    /** Completes with the reason if the node must stop. */
    public CompletableFuture<String> refusal() {
        return refusal;
    }

    void serveWith(BrokerServices services) {
        leadershipListener.serveWith(services, sync);
    }

    /** Sends what changes the metadata to the metadata's leader. */
    public ApiHandler<?> route(ApiHandler<?> handler) {
        return forwarding.route(handler);
    }

    /** Completes once the node's own view says that it serves. */
    public CompletableFuture<Boolean> announceServing() {
        CompletableFuture<Boolean> seen = new CompletableFuture<>();
        reconcileLoop.runThenReconcile(() -> phase = NodeReport.Phase.UP);
        reconcileLoop.runThenReconcile(() -> seen.complete(true));
        return seen;
    }

    /** Empty once the node has caught up after its start, unless it must stop. */
    public Optional<String> whyNotCaughtUp() {
        return refusal.isDone() ? Optional.of("The node cannot go on: " + refusal.join()) : readiness.whyNotCaughtUp();
    }

    ClusterFigures figures() {
        ClusterView now = view;
        return ViewFigures.of(
                now,
                parts.identity().inCluster(directory.clusterId()),
                replicas.working(),
                leadershipListener.termsLed(),
                Map.of(
                        ClusterFigures.MoveKind.LANE,
                        laneMoves.in(now),
                        ClusterFigures.MoveKind.PARTITION,
                        new ClusterFigures.Moves(
                                mirror.catalog().topics().stream()
                                        .mapToLong(topic ->
                                                topic.moves().underWay().size())
                                        .sum(),
                                leadershipListener.moveCalls().completed())));
    }

    public boolean isServing() {
        return phase == NodeReport.Phase.UP && !refusal.isDone();
    }

    /** Completes once other nodes lead all the lanes that they can. */
    public CompletableFuture<Boolean> handOver() {
        reconcileLoop.runThenReconcile(() -> phase = NodeReport.Phase.STOPPING);
        return handedOver;
    }

    /** Blocks. Call it after the loop has stopped, and before the transport does. */
    void close() {
        replicas.close();
        network.close();
    }

    /**
     * What a member runs on.
     *
     * @param run a random number, which tells this process from any other that has had its id
     * @param loop may block on the disk, so it must be the member's own
     * @param blocking never queues a job behind another
     */
    public record Parts(
            LiveSettings settings,
            DataDirectory directory,
            NodeIdentity identity,
            int shards,
            long run,
            Loop loop,
            Executor blocking,
            PeerTransport transport,
            LongSupplier diskWaitNanos,
            DamageCounts damage,
            ByteRateLimiter copies,
            StateBudget budget) {}

    /** The mirror at one moment, so that a report names the very layout that its node acts on. */
    private record Metadata(ClusterLayout layout, long layoutIndex, long index) {}

    /** What a broker needs of its cluster to serve clients. */
    public record Ready(
            ClusterController controller,
            List<LaneId> laneOfSlot,
            ClusterTopology topology,
            ClusterLaneAccess laneAccess) {}
}
