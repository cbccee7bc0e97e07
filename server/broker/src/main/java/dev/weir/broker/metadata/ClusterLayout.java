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
 */
public record ClusterLayout(List<NodeRecord> nodes, List<LaneRecord> lanes, List<LaneId> laneOfSlot) {
    public static final ClusterLayout EMPTY = new ClusterLayout(List.of(), List.of(), List.of());

    public ClusterLayout {
        nodes = nodes.stream().sorted(Comparator.comparingInt(NodeRecord::id)).toList();
        lanes = lanes.stream()
                .sorted(Comparator.comparingInt(lane -> lane.id().number()))
                .toList();
        laneOfSlot = List.copyOf(laneOfSlot);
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
                laneOfSlot);
    }

    public ClusterLayout without(int nodeId) {
        return new ClusterLayout(
                nodes.stream().filter(node -> node.id() != nodeId).toList(), lanes, laneOfSlot);
    }

    public ClusterLayout with(LaneRecord lane) {
        Stream<LaneRecord> others = lanes.stream().filter(other -> !other.id().equals(lane.id()));
        return new ClusterLayout(nodes, Stream.concat(others, Stream.of(lane)).toList(), laneOfSlot);
    }

    /** No lane is ever removed. */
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
        if (!laneOfSlot.equals(next.laneOfSlot)) {
            changes.add(MetadataRecords.putSlotMap(next.laneOfSlot));
        }
        return changes;
    }
}
