package dev.weir.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The layout's next state, given what the nodes report: it takes them in, and notes what has been completed. */
public final class LayoutProgress {
    private LayoutProgress() {}

    /** The peers count only for a cluster that has no members yet. */
    public static ClusterLayout of(ClusterView view, int self, Map<Integer, Endpoint> peers) {
        ClusterLayout layout = view.layout();
        if (layout.nodes().isEmpty()) {
            for (Map.Entry<Integer, Endpoint> peer : peers.entrySet()) {
                layout = layout.with(NodeRecord.expected(peer.getKey(), peer.getValue()));
            }
        }
        if (layout.lanes().isEmpty()) {
            layout = layout.with(new LaneRecord(LaneId.METADATA, LaneRecord.Role.METADATA, 1, List.of(self), false, 0));
        }
        for (NodeRecord node : layout.nodes()) {
            layout = withNewsOf(node, layout, view);
        }
        for (LaneRecord lane : layout.lanes()) {
            if (lane.founding() && view.hasArrived(lane)) {
                layout = layout.with(lane.withFounding(false, lane.firstTerm()));
            }
        }
        return withSlotsOnceFounded(layout, view);
    }

    /** A new cluster places nothing until it knows every rack. */
    public static boolean mayPlace(ClusterLayout layout) {
        return !layout.laneOfSlot().isEmpty() || layout.nodes().stream().allMatch(NodeRecord::hasJoined);
    }

    private static ClusterLayout withNewsOf(NodeRecord node, ClusterLayout layout, ClusterView view) {
        LaneRecord metadata = requireNonNull(layout.lane(LaneId.METADATA));
        Predicate<LaneRecord> holds =
                lane -> lane.replicaNodeIds().contains(node.id()) || mayStillVote(node, lane, view);
        if (node.leaving()
                && layout.lanes().stream()
                        .filter(lane -> !lane.equals(metadata))
                        .noneMatch(holds)) {
            return holds.test(metadata)
                    ? layout.with(metadata.placedOn(metadata.replicaNodeIds().stream()
                            .filter(id -> id != node.id())
                            .toList()))
                    : layout.without(node.id());
        }
        NodeReport report = view.report(node.id());
        return report == null
                ? layout
                : layout.with(new NodeRecord(
                        node.id(),
                        report.peerAddress(),
                        report.directoryId(),
                        report.identity().rack(),
                        report.shards(),
                        node.leaving()));
    }

    /** A lane that has lost its leader may have been on its way from the node, which may then have its only copy. */
    private static boolean mayStillVote(NodeRecord node, LaneRecord lane, ClusterView view) {
        ClusterView.Leader leader = view.leader(lane.id());
        return leader != null
                ? view.mayVote(node.id(), lane.id()) || !view.hasSeenLayout(leader.node())
                : view.isSilentOn(node.id(), lane.id())
                        || view.replica(node.id(), lane.id()) != null
                        || lane.replicaNodeIds().stream().anyMatch(other -> view.report(other) != null);
    }

    /** No client is served before then, so nothing is ever acknowledged with fewer replicas than it should have. */
    private static ClusterLayout withSlotsOnceFounded(ClusterLayout layout, ClusterView view) {
        List<LaneId> coordinators = layout.lanes().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.COORDINATOR)
                .map(LaneRecord::id)
                .toList();
        if (!layout.laneOfSlot().isEmpty()
                || coordinators.isEmpty()
                || !layout.lanes().stream().allMatch(view::isInPlace)) {
            return layout;
        }
        List<LaneId> slots = IntStream.range(0, CoordinatorSlots.COUNT)
                .mapToObj(slot -> coordinators.get(slot % coordinators.size()))
                .toList();
        return layout.withSlots(slots);
    }
}
