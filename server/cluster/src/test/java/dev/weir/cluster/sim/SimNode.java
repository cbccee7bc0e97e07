package dev.weir.cluster.sim;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.admin.AdminApis;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.cluster.ClusterMember;
import dev.weir.cluster.raft.ModelFiles;
import dev.weir.cluster.raft.ModelReplica;
import dev.weir.cluster.raft.ModelStore;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.ByteRateLimiter;
import dev.weir.log.memory.StateBudget;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.PeerAddress;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A machine with its disk, and the {@link ClusterMember} that runs on it from time to time. */
final class SimNode implements AutoCloseable {
    static final int ELECTION_TIMEOUT_MILLIS = 1000;

    /** So slow that a move lasts long enough to meet faults. */
    private static final int COPY_BYTES_PER_SECOND = 8000;

    final int id;
    final Map<LaneId, ModelFiles> disk = new HashMap<>();
    final DataDirectory directory;
    private final SimCluster cluster;
    private @Nullable Run run;
    private boolean retired;

    /** Only the node's identity is kept in the real directory. */
    SimNode(SimCluster cluster, int id, Path path) throws IOException {
        this.cluster = cluster;
        this.id = id;
        directory = DataDirectory.open(path, id);
    }

    static PeerAddress addressOf(int node) {
        return new PeerAddress(node, new Endpoint("node" + node, 9093));
    }

    /** Null while it is down. */
    @Nullable
    Run run() {
        return run;
    }

    boolean serves() {
        return run != null && run.member.isServing();
    }

    boolean isRetired() {
        return retired;
    }

    /** It does nothing if the node runs, or has gone for good. */
    void start() {
        if (run == null && !retired) {
            cluster.trace.note("node " + id + " starts");
            run = new Run();
        }
    }

    void kill(boolean silently) {
        if (run != null) {
            cluster.trace.note("node " + id + (silently ? " loses power" : " ends"));
            run.process.kill();
            cluster.network.disconnect(run.process, silently);
            run = null;
        }
    }

    /** As on SIGTERM. */
    void stop() {
        Run stopping = requireNonNull(run);
        Runnable end = () -> {
            if (stopping.equals(run)) {
                kill(false);
            }
        };
        cluster.trace.note("node " + id + " hands over");
        var unused = stopping.member.handOver().thenRun(() -> cluster.after(300, end));
        cluster.after(4 * ELECTION_TIMEOUT_MILLIS, end);
    }

    void retire(boolean silently) {
        kill(silently);
        retired = true;
    }

    @Override
    public void close() throws IOException {
        directory.close();
    }

    /** One process. It does what a broker would, short of serving clients. */
    final class Run {
        final SimProcess process = new SimProcess(cluster.simulation, id);
        final ClusterMember member;
        ModelStore store;

        private Run() {
            String peers = Stream.concat(cluster.members.stream(), Stream.of(id))
                    .distinct()
                    .sorted()
                    .map(node -> addressOf(node).toString())
                    .collect(Collectors.joining(","));
            Settings settings = NodeSettings.parse(Stream.of(
                            "node_id=" + id, "peers=" + peers, "raft_election_timeout_ms=" + ELECTION_TIMEOUT_MILLIS)
                    .map(setting -> setting.split("=", 2))
                    .map(setting -> new SettingAssignment(setting[0], setting[1], new SettingSource("the simulation")))
                    .toList());
            LiveSettings live = new LiveSettings(settings);
            var parts = new ClusterMember.Parts(
                    live,
                    directory,
                    new NodeIdentity("", id, "node" + id, 9092, null),
                    1,
                    process.random().nextLong(),
                    process.newLoop(),
                    process.blocking(),
                    cluster.network.transportOf(process),
                    () -> 0,
                    new DamageCounts(),
                    new ByteRateLimiter(COPY_BYTES_PER_SECOND),
                    StateBudget.unlimited());
            member = new ClusterMember(
                    parts,
                    (network, diskHangs) -> store = new ModelStore(
                            process, network, disk, Duration.ofMillis(ELECTION_TIMEOUT_MILLIS), cluster.groups));
            cluster.network.listen(
                    member.peerAddress(), process, member.leaders().network()::accept);
            var unusedServing =
                    member.ready().thenAccept(ready -> process.blocking().execute(() -> serve(ready, live)));
            var unusedRefusal = member.refusal().thenAccept(reason -> cluster.after(0, () -> refused(reason)));
            member.start();
        }

        private void serve(ClusterMember.Ready ready, LiveSettings settings) {
            AdminApis.handlers(ready.controller(), ready.controller().catalog(), ready.topology(), settings)
                    .forEach(member::route);
            var unused = member.announceServing();
        }

        private void refused(String reason) {
            cluster.trace.note("node " + id + " stops by itself");
            if (reason.contains("is in use by a running node")) {
                // It replaces a machine whose connections have yet to time out, so its operator tries again.
                kill(false);
                cluster.after(ELECTION_TIMEOUT_MILLIS, SimNode.this::start);
            } else {
                Invariant.ONLY_REMOVED_NODES_STOP.require(!cluster.members.contains(id), () -> reason);
                retire(false);
            }
        }

        ClusterView view() {
            return member.leaders().view().get();
        }

        /** Call it only while the node serves. */
        ClusterMember.Ready services() {
            return member.ready().join();
        }

        /** Null unless this node serves the lane. */
        @Nullable
        Lane served(LaneId lane) {
            ModelReplica replica = store.replicas().get(lane);
            return replica == null ? null : replica.served();
        }
    }
}
