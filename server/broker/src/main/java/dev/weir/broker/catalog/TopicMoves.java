package dev.weir.broker.catalog;

import dev.weir.log.LaneId;
import java.util.Map;
import java.util.Set;

/**
 * What moves between lanes have made of a topic. Both maps are by partition index.
 *
 * @param epochOffsets added to the term of a partition's lane, each gives its leader epoch
 * @param formerLanes those that partitions have left, or were on their way to, which may not have heard of it yet
 */
public record TopicMoves(Map<Integer, Move> underWay, Map<Integer, Integer> epochOffsets, Set<LaneId> formerLanes) {
    public static final TopicMoves NONE = new TopicMoves(Map.of(), Map.of(), Set.of());

    public TopicMoves {
        underWay = Map.copyOf(underWay);
        epochOffsets = Map.copyOf(epochOffsets);
        formerLanes = Set.copyOf(formerLanes);
    }

    public int epochOffsetOf(int index) {
        return epochOffsets.isEmpty() ? 0 : epochOffsets.getOrDefault(index, 0);
    }

    /** Its attempt is the metadata version at which it began, or was last thawed. */
    public record Move(LaneId target, long attempt) {}
}
