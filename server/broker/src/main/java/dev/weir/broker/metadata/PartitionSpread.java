package dev.weir.broker.metadata;

import static java.util.Objects.requireNonNullElse;

import dev.weir.log.LaneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts how some partitions are spread, and says where one more would leave them the most even. */
public final class PartitionSpread {
    private final Map<Integer, Integer> leaders = new HashMap<>();
    private final Map<String, Integer> leadersInRack = new HashMap<>();
    private final Map<Integer, Integer> replicas = new HashMap<>();
    private final Map<LaneId, Integer> lanes = new HashMap<>();

    /** A lane, with its nodes in order and the rack of the first. */
    public record Place(LaneId lane, List<Integer> nodes, String rack) {
        /** The layout of a lone node is empty, and all its lanes count as on one node. */
        public static Place of(LaneId id, ClusterLayout layout) {
            LaneRecord lane = layout.lane(id);
            List<Integer> nodes = lane == null ? List.of(0) : lane.replicaNodeIds();
            NodeRecord leader = layout.node(nodes.get(0));
            return new Place(id, nodes, leader == null ? "" : requireNonNullElse(leader.rack(), ""));
        }

        public int leader() {
            return nodes.get(0);
        }
    }

    public void add(Place place, int partitions) {
        leaders.merge(place.leader(), partitions, Integer::sum);
        leadersInRack.merge(place.rack(), partitions, Integer::sum);
        place.nodes().forEach(node -> replicas.merge(node, partitions, Integer::sum));
        lanes.merge(place.lane(), partitions, Integer::sum);
    }

    public int leadersOn(Place place) {
        return leaders.getOrDefault(place.leader(), 0);
    }

    /** Each key is what a partition would add to a sum of squares, so moves that follow this order come to an end. */
    public Comparator<Place> emptiestFirst() {
        return Comparator.comparingInt(this::leadersOn)
                .thenComparingInt(place -> leadersInRack.getOrDefault(place.rack(), 0))
                .thenComparingInt(place -> place.nodes().stream()
                        .mapToInt(node -> replicas.getOrDefault(node, 0))
                        .sum())
                .thenComparingInt(place -> lanes.getOrDefault(place.lane(), 0));
    }
}
