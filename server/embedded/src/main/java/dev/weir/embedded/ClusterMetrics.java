package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.console.metrics.MetricFamilies;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/**
 * The state of nodes, lanes and replicas as series. Every node gives its own view of the whole cluster, since what has
 * no leader has no node that could speak for it.
 */
record ClusterMetrics(Broker broker) implements MultiCollector {
    @Override
    public MetricSnapshots collect() {
        ClusterFigures figures = broker.figures();
        Labels cluster = Labels.of("cluster_id", figures.self().clusterId());
        MetricFamilies families = new MetricFamilies();
        figures.nodes()
                .forEach((node, up) -> families.gauge(
                        "weir_cluster_node_up",
                        "1 if this node hears that the member serves clients.",
                        cluster.add("node_id", node.toString()),
                        up ? 1 : 0));
        addOwnPartitions(families, figures);
        addLanes(families, figures, cluster);
        for (ClusterFigures.MoveKind kind : ClusterFigures.MoveKind.values()) {
            ClusterFigures.Moves moves = figures.moves().getOrDefault(kind, ClusterFigures.Moves.NONE);
            Labels labels = Labels.of("kind", wordFor(kind));
            families.gauge("weir_cluster_moves", "Moves that are under way.", cluster.merge(labels), moves.underWay());
            families.counter(
                    "weir_node_moves_completed",
                    "Moves that this node has seen through as their leader.",
                    labels,
                    moves.completed());
        }
        for (ClusterFigures.ReplicaLag lag : figures.lags()) {
            Labels labels = cluster.merge(
                    Labels.of("lane", Integer.toString(lag.lane().number()), "node_id", Integer.toString(lag.node())));
            families.gauge(
                    "weir_replica_lag_entries",
                    "Committed journal entries that the replica lacks.",
                    labels,
                    lag.entries());
            families.gauge(
                    "weir_replica_lag_bytes",
                    "Their size, as far as the leader's journal still has them.",
                    labels,
                    lag.bytes());
            families.gauge(
                    "weir_replica_lag_seconds",
                    "How long ago the replica was last in sync; 0 while it is.",
                    labels,
                    lag.outOfSyncNanos() / 1e9);
        }
        Labels none = Labels.EMPTY;
        families.counter(
                "weir_node_leader_changes",
                "Times that this node became the leader of a lane.",
                none,
                figures.leaderChanges());
        families.gauge(
                "weir_node_copy_remaining_bytes",
                "What this node's replicas have yet to download.",
                none,
                figures.copyRemainingBytes());
        families.gauge(
                "weir_storage_damaged_lanes",
                "Replicas here that run with a damaged segment.",
                none,
                figures.damagedLanes());
        families.gauge(
                "weir_storage_stopped_lanes",
                "Replicas here that do not run, because of damage or a failure.",
                none,
                figures.stoppedLanes());
        return families.snapshots();
    }

    private void addOwnPartitions(MetricFamilies families, ClusterFigures figures) {
        int self = figures.self().nodeId();
        long led = 0;
        long held = 0;
        for (Topic topic : broker.catalog().topics()) {
            led += figures.partitionsOf(topic, lane -> lane.view().leader() == self);
            held += figures.partitionsOf(topic, lane -> lane.view().replicas().contains(self));
        }
        families.gauge("weir_node_partitions_led", "Partitions that this node leads.", Labels.EMPTY, led);
        families.gauge(
                "weir_node_partition_replicas", "Partitions of which this node has a replica.", Labels.EMPTY, held);
    }

    private static void addLanes(MetricFamilies families, ClusterFigures figures, Labels cluster) {
        for (LaneRecord.Role role : LaneRecord.Role.values()) {
            List<ClusterFigures.LaneFigures> lanes = figures.lanes().values().stream()
                    .filter(lane -> lane.role() == role)
                    .toList();
            Labels labels = cluster.add("role", wordFor(role));
            families.gauge(
                    "weir_cluster_lanes_without_leader",
                    "Lanes that serve nothing.",
                    labels,
                    count(lanes, lane -> !lane.view().hasLeader()));
            families.gauge(
                    "weir_cluster_lanes_under_replicated",
                    "Lanes that have a leader, and fewer replicas in sync than they should.",
                    labels,
                    count(lanes, lane -> lane.hasFewerInSyncThan(lane.replicationFactor())));
        }
    }

    private static long count(List<ClusterFigures.LaneFigures> lanes, Predicate<ClusterFigures.LaneFigures> wanted) {
        return lanes.stream().filter(wanted).count();
    }

    private static String wordFor(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
