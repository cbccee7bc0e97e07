package dev.weir.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.host.Hosting;
import dev.weir.broker.host.LagReports;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.host.Services;
import dev.weir.broker.metadata.Layout;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.calls.ClusterController;
import dev.weir.cluster.calls.ClusterLag;
import dev.weir.cluster.calls.ClusterReach;
import dev.weir.cluster.calls.ClusterTopology;
import dev.weir.cluster.calls.Forwarding;
import dev.weir.cluster.calls.LeaderHints;
import dev.weir.cluster.calls.Leaders;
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
import dev.weir.cluster.view.Reports;
import dev.weir.cluster.view.StorageReport;
import dev.weir.lag.monitor.LagMonitor;
import dev.weir.log.LaneId;
import dev.weir.log.Member;
import dev.weir.log.TopicId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.loop.Throttle;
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
public final class ClusterNode implements Hosting {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterNode.class);

    /** Long enough for a client that is told of a new leader to have asked. */
    private static final long LINGER_MILLIS = 300;

    private final NodeParts parts;
    private final DataDirectory directory;
    private final SortedMap<Integer, Endpoint> peers;
    private final Duration electionTimeout;
    private final Steward steward = new Steward();
    private final MetadataMirror mirror;
    private final Introductions introductions;
    private final PeerNetwork network;
    private final Reports reports;
    private final Leaders leaders;
    private final Duties duties;
    private final MetadataSync sync;
    private final Forwarding forwarding;
    private final OperatorCalls operator;
    private final Director director;
    private final Keeper keeper = new Keeper();
    private final Complaints complaints;
    private final DiskWatch diskWatch;
    private final CompletableFuture<Services> services = new CompletableFuture<>();
    private final CompletableFuture<String> refusal = new CompletableFuture<>();
    private final CompletableFuture<Boolean> handedOver = new CompletableFuture<>();
    private volatile ClusterView view = ClusterView.EMPTY;
    private volatile NodeReport.Phase phase = NodeReport.Phase.STARTING;
    private volatile @Nullable Replicas replicas;
    private CompletableFuture<Boolean> caughtUp = CompletableFuture.completedFuture(false);
    private boolean entering;

    public ClusterNode(NodeParts parts) throws IOException {
        this.parts = parts;
        Settings settings = parts.settings();
        Executor blocking = parts.storage().threads();
        directory = parts.directory();
        peers = ClusterSettings.peers(settings);
        electionTimeout = Duration.ofMillis(settings.get(ClusterSettings.RAFT_ELECTION_TIMEOUT_MS));
        complaints = new Complaints(electionTimeout.multipliedBy(2));
        diskWatch = new DiskWatch(parts.diskWaitNanos(), electionTimeout);
        mirror = new MetadataMirror(settings, this::topicDeleted, this::metadataChanged);
        PeerTls tls = PeerPort.tlsOf(settings);
        introductions = new Introductions(directory, peers, mirror::layout, steward::lookSoon);
        network = new PeerNetwork(
                directory.nodeId(),
                (parts.shards().all().size() + 1) / 2,
                electionTimeout.multipliedBy(2),
                blocking,
                introductions,
                tls);
        reports = new Reports(network, electionTimeout.multipliedBy(2), steward::lookSoon);
        leaders = new Leaders(network, () -> view, blocking);
        duties = new Duties(settings, mirror, leaders, steward::lookSoon);
        sync = new MetadataSync(leaders, mirror, duties::metadataLane);
        forwarding = new Forwarding(leaders, sync, duties::metadataLane);
        operator = new OperatorCalls(leaders, mirror.catalog());
        director = new Director(network, peers, mirror, duties, sync, steward);
        RaftServer.serve(network, blocking, this::replicaOf);
        try {
            PeerPort.open(network, peerAddress(), settings);
        } catch (IOException failure) {
            close();
            throw failure;
        }
        steward.start(this::look);
    }

    private Endpoint peerAddress() {
        return requireNonNull(peers.get(directory.nodeId()));
    }

    private @Nullable RaftLane replicaOf(LaneId lane) {
        Replicas held = replicas;
        return held == null ? null : held.get(lane);
    }

    private void topicDeleted(TopicId topic) {
        duties.topicDeleted(topic);
    }

    private void metadataChanged() {
        sync.advanced();
        steward.lookSoon();
    }

    private void look() {
        network.connectTo(introductions.addresses());
        introductions.refusal().ifPresent(refusal::complete);
        Replicas held = replicas;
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
        Optional<String> invitation = directory.isEmpty() ? introductions.invitation() : Optional.empty();
        if (invitation.isPresent()) {
            directory.join(invitation.get());
            LOG.info("Joining cluster {}", directory.clusterId());
        } else if (introductions.shouldFound()) {
            // A lane that has a journal and no vote is opened as its own first member.
            parts.storage().disk().createDirectories(new LaneFiles(directory.directoryOf(LaneId.METADATA)).journal());
            directory.join(directory.clusterId());
            LOG.info("Founding cluster {}", directory.clusterId());
        } else {
            List<Integer> others = peers.keySet().stream()
                    .filter(node -> node != directory.nodeId())
                    .toList();
            complaints.hold("This node is in no cluster yet, and waits for "
                    + Complaints.ofNodes(others, introductions::troubleWith));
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
                new Throttle(parts.settings().get(ClusterSettings.RAFT_COPY_BYTES_PER_SECOND)),
                diskWatch::hangs);
        Replicas opened = new Replicas(parts, host, duties::listenerFor, steward::lookSoon);
        replicas = opened;
        opened.openStored();
    }

    private void lookAfter(Replicas held) {
        List<RaftLane> working = held.working();
        diskWatch.look(working, view);
        List<ReplicaStatus> statuses = working.stream().map(RaftLane::status).toList();
        Layout layout = mirror.layout();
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
        complaints.hold(Complaints.ofLanes(statuses, now, introductions::troubleWith));
        director.look(now);
        boolean stopping = phase == NodeReport.Phase.STOPPING;
        if (!stopping && !refusal.isDone()) {
            held.repair(now);
        }
        if (sync.isCurrent() || stopping) {
            working.forEach(replica -> keeper.look(replica, now, stopping));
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
    private void enterService(Layout layout) {
        if (entering || !caughtUp.isDone()) {
            return;
        }
        if (!caughtUp.join()) {
            caughtUp = sync.catchUp().whenComplete((current, failure) -> steward.lookSoon());
        } else if (!layout.laneOfSlot().isEmpty()) {
            entering = true;
            Complaints.ofPeers(peers, directory.nodeId(), layout).ifPresent(difference -> LOG.warn("{}", difference));
            var controller = new ClusterController(
                    mirror, leaders, sync, forwarding, duties::metadataTerm, director::provideLanes);
            var topology = new ClusterTopology(parts.identity().inCluster(directory.clusterId()), leaders, operator);
            Services built = new Services(
                    parts,
                    controller,
                    layout.laneOfSlot(),
                    topology,
                    new ClusterReach(mirror.catalog(), leaders, sync));
            PeerBudgets.exchange(
                    leaders.network(),
                    parts.storage().budget(),
                    parts.shards().all().get(0));
            duties.serveWith(built, sync);
            leaders.blocking().execute(() -> services.complete(built));
        }
    }

    /** A lane that no other running node could lead is not waited for. */
    private void noteHandOver(List<ReplicaStatus> statuses, ClusterView now) {
        boolean waits = statuses.stream().anyMatch(replica -> {
            ClusterView.Leader leader = now.leader(replica.lane());
            List<Member> voters = replica.members().voters();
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
    public CompletableFuture<Services> services() {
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
        ClusterLag lag = new ClusterLag(own, mirror.catalog(), leaders);
        return new LagReports(lag::next, lag::shareOf, lag::mark);
    }

    /** The node's own view says that it serves before any client can ask. */
    @Override
    public void serving() {
        CompletableFuture<Boolean> seen = new CompletableFuture<>();
        steward.runThenLook(() -> phase = NodeReport.Phase.UP);
        steward.runThenLook(() -> seen.complete(true));
        seen.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
    }

    @Override
    public void handOver() {
        if (phase != NodeReport.Phase.UP || refusal.isDone()) {
            return;
        }
        steward.runThenLook(() -> phase = NodeReport.Phase.STOPPING);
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
        steward.close();
        Replicas held = replicas;
        if (held != null) {
            held.close();
        }
        network.close();
    }
}
