package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and lanes of a cluster, each by rising number.
 *
 * @param laneOfSlot the coordinator lane of each of the {@link Slots}; empty until the cluster has been founded
 * @param lastRemovedLane the highest number that a removed lane had, or 0. No number is used twice
 * @param balancedNodeIds the hosts for which the balancer has last started its moves
 */
public record ClusterLayout(
        List<NodeRecord> nodes,
        List<LaneRecord> lanes,
        List<LaneId> laneOfSlot,
        int lastRemovedLane,
        List<Integer> balancedNodeIds) {
    public static final ClusterLayout EMPTY = new ClusterLayout(List.of(), List.of(), List.of());

    public ClusterLayout {
        nodes = nodes.stream().sorted(Comparator.comparingInt(NodeRecord::id)).toList();
        lanes = lanes.stream()
                .sorted(Comparator.comparingInt(lane -> lane.id().number()))
                .toList();
        laneOfSlot = List.copyOf(laneOfSlot);
    }

    public ClusterLayout(List<NodeRecord> nodes, List<LaneRecord> lanes, List<LaneId> laneOfSlot) {
        this(nodes, lanes, laneOfSlot, 0, List.of());
    }

    /** The nodes that may be given lanes. One that has never been seen has no known rack. */
    public List<NodeRecord> hosts() {
        return nodes.stream()
                .filter(node -> node.shards() > 0 && !node.leaving())
                .toList();
    }

    /** Null if no lane that takes partitions is pinned to the nodes in this order. */
    public @Nullable LaneRecord pinnedTo(List<Integer> nodeIds) {
        return lanes.stream()
                .filter(lane -> lane.pinned()
                        && !lane.retiring()
                        && lane.replicaNodeIds().equals(nodeIds))
                .findFirst()
                .orElse(null);
    }

    public boolean isOn(LaneId id, List<Integer> nodeIds) {
        LaneRecord lane = lane(id);
        return lane != null && lane.replicaNodeIds().equals(nodeIds);
    }

    /** A layout that is out of date may lack a lane too, but never one with so low a number. */
    public boolean hasRemoved(LaneId id) {
        return lastRemovedLane > 0 && id.number() <= lastRemovedLane && lane(id) == null;
    }

    public ClusterLayout withSlots(List<LaneId> slots) {
        return new ClusterLayout(nodes, lanes, slots, lastRemovedLane, balancedNodeIds);
    }

    public ClusterLayout balancedFor(List<Integer> nodeIds) {
        return new ClusterLayout(nodes, lanes, laneOfSlot, lastRemovedLane, nodeIds);
    }

    public ClusterLayout withLanes(List<LaneRecord> newLanes) {
        return new ClusterLayout(nodes, newLanes, laneOfSlot, lastRemovedLane, balancedNodeIds);
    }

    public ClusterLayout without(LaneId id) {
        return new ClusterLayout(
                nodes,
                lanes.stream().filter(lane -> !lane.id().equals(id)).toList(),
                laneOfSlot,
                Math.max(lastRemovedLane, id.number()),
                balancedNodeIds);
    }

    public @Nullable NodeRecord node(int id) {
        return nodes.stream().filter(node -> node.id() == id).findAny().orElse(null);
    }

    public @Nullable LaneRecord lane(LaneId id) {
        return lanes.stream().filter(lane -> lane.id().equals(id)).findAny().orElse(null);
    }

    public ClusterLayout with(NodeRecord node) {
        return new ClusterLayout(
                Stream.concat(without(node.id()).nodes.stream(), Stream.of(node))
                        .toList(),
                lanes,
                laneOfSlot,
                lastRemovedLane,
                balancedNodeIds);
    }

    public ClusterLayout without(int nodeId) {
        return new ClusterLayout(
                nodes.stream().filter(node -> node.id() != nodeId).toList(),
                lanes,
                laneOfSlot,
                lastRemovedLane,
                balancedNodeIds);
    }

    public ClusterLayout with(LaneRecord lane) {
        Stream<LaneRecord> others = lanes.stream().filter(other -> !other.id().equals(lane.id()));
        return new ClusterLayout(
                nodes, Stream.concat(others, Stream.of(lane)).toList(), laneOfSlot, lastRemovedLane, balancedNodeIds);
    }

    public List<TableChange> changesTo(ClusterLayout next) {
        List<TableChange> changes = new ArrayList<>();
        nodes.stream()
                .filter(node -> next.node(node.id()) == null)
                .forEach(node -> changes.add(MetadataRecords.removeNode(node.id())));
        next.nodes.stream()
                .filter(node -> !nodes.contains(node))
                .forEach(node -> changes.add(MetadataRecords.putNode(node)));
        next.lanes.stream()
                .filter(lane -> !lanes.contains(lane))
                .forEach(lane -> changes.add(MetadataRecords.putLane(lane)));
        lanes.stream()
                .filter(lane -> next.hasRemoved(lane.id()))
                .forEach(lane -> changes.add(MetadataRecords.removeLane(lane.id())));
        if (!balancedNodeIds.equals(next.balancedNodeIds)) {
            changes.add(MetadataRecords.putBalancedNodes(next.balancedNodeIds));
        }
        if (next.lastRemovedLane > lastRemovedLane) {
            changes.add(MetadataRecords.putLastRemovedLane(next.lastRemovedLane));
        }
        if (!laneOfSlot.equals(next.laneOfSlot)) {
            changes.add(MetadataRecords.putSlotMap(next.laneOfSlot));
        }
        return changes;
    }
}
