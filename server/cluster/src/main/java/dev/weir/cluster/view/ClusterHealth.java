package dev.weir.cluster.view;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.channel.ClusterState;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster's state in words, for {@code weir cluster status}. */
public record ClusterHealth(ClusterView view, Catalog catalog) {
    private static final String OK = "ok";

    public ClusterState status() {
        List<ClusterState.NodeRow> nodes = new ArrayList<>();
        List<ClusterState.LaneRow> lanes = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        for (NodeRecord node : view.layout().nodes()) {
            String state = stateOf(node);
            nodes.add(describe(node, state));
            if (!state.equals("up")) {
                problems.add("node " + node.id() + " is " + state);
            }
        }
        Map<LaneId, Long> partitions = catalog.topics().stream()
                .flatMap(topic -> topic.lanes().stream())
                .collect(Collectors.groupingBy(lane -> lane, Collectors.counting()));
        for (LaneRecord lane : view.layout().lanes()) {
            String state = stateOf(lane);
            lanes.add(describe(lane, partitions.getOrDefault(lane.id(), 0L), state));
            if (!state.equals(OK) && !lane.retiring()) {
                problems.add(lane.id() + ": " + state);
            }
        }
        catalog.topics().stream()
                .filter(topic -> !topic.moves().underWay().isEmpty())
                .sorted(Comparator.comparing(Topic::name))
                .forEach(topic -> problems.add("topic '%s' has %d partition(s) to move"
                        .formatted(topic.name(), topic.moves().underWay().size())));
        nodes.sort(Comparator.comparingInt(ClusterState.NodeRow::node));
        lanes.sort(Comparator.comparingInt(ClusterState.LaneRow::lane));
        return new ClusterState(nodes, lanes, problems);
    }

    private ClusterState.NodeRow describe(NodeRecord node, String state) {
        NodeReport report = view.report(node.id());
        List<LaneView> lanes =
                view.layout().lanes().stream().map(lane -> view.lane(lane.id())).toList();
        return new ClusterState.NodeRow(
                node.id(),
                state,
                report == null ? null : report.identity().addressFor("").toString(),
                node.address().toString(),
                node.rack(),
                lanes.stream()
                        .filter(lane -> lane.replicas().contains(node.id()))
                        .count(),
                lanes.stream().filter(lane -> lane.leader() == node.id()).count());
    }

    private String stateOf(NodeRecord node) {
        NodeReport report = view.report(node.id());
        if (node.leaving()) {
            return "leaving";
        }
        if (report == null) {
            return node.hasJoined() ? "down" : "expected";
        }
        if (report.storage().diskHangs()) {
            return "waiting for its disk";
        }
        return report.phase().name().toLowerCase(Locale.ROOT);
    }

    private ClusterState.LaneRow describe(LaneRecord lane, long partitions, String state) {
        LaneView where = view.lane(lane.id());
        return new ClusterState.LaneRow(
                lane.id().number(),
                lane.role().name().toLowerCase(Locale.ROOT),
                partitions,
                where.hasLeader() ? where.leader() : null,
                where.hasLeader() ? where.epoch() : null,
                where.replicas(),
                where.inSync(),
                state);
    }

    private String stateOf(LaneRecord lane) {
        LaneView where = view.lane(lane.id());
        String damage = where.replicas().stream()
                .flatMap(node -> Stream.ofNullable(view.damage(node, lane.id()))
                        .map(found -> (found.kind() == ReplicaDamage.Kind.UNAVAILABLE ? "offline" : "damaged")
                                + " on node " + node + ": " + found.finding()))
                .collect(Collectors.joining("; and "));
        if (!damage.isEmpty()) {
            return (where.hasLeader() ? "" : "no leader, and ") + damage;
        }
        if (view.isLost(lane)) {
            return "lost: no node has its files"
                    + (lane.replicationFactor() == 1
                            ? ". Put them back, or begin it empty with 'weir cluster recover "
                                    + lane.id().number() + "'"
                            : "");
        }
        if (!where.hasLeader()) {
            return where.offline().isEmpty()
                    ? "electing a leader"
                    : "no leader, waiting for node " + listed(where.offline());
        }
        for (int node : lane.replicaNodeIds()) {
            ReplicaStatus copy = view.replica(node, lane.id());
            if (copy != null && copy.wantedBytes() > 0) {
                return "node %d has copied %d%% of %d MB"
                        .formatted(
                                node,
                                100 * copy.copiedBytes() / copy.wantedBytes(),
                                (copy.wantedBytes() + 999_999) / 1_000_000);
            }
        }
        List<Integer> full = view.fullAmong(lane.replicaNodeIds(), lane.id());
        if (!full.isEmpty()) {
            return "the disk is full on node " + listed(full);
        }
        if (!view.isInPlace(lane)) {
            return lane.replicaNodeIds().stream()
                    .flatMap(node -> MemoryShortage.of(node, lane.id(), view.layout(), view).stream())
                    .findFirst()
                    .map(shortage -> "waiting to move, because " + shortage.message())
                    .orElse("moving to node " + listed(lane.replicaNodeIds()));
        }
        List<Integer> behind = lane.replicaNodeIds().stream()
                .filter(node -> {
                    ReplicaStatus copy = view.replica(node, lane.id());
                    return copy == null || !copy.isSettled() || !where.inSync().contains(node);
                })
                .toList();
        if (!behind.isEmpty()) {
            return "behind on node " + listed(behind);
        }
        int preferred = lane.replicaNodeIds().get(0);
        return where.leader() == preferred ? OK : "leadership is going to node " + preferred;
    }

    private static String listed(List<Integer> nodes) {
        return nodes.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
