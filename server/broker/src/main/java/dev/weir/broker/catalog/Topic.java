package dev.weir.broker.catalog;

import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import java.util.List;
import java.util.Map;

/**
 * A topic as of one metadata version.
 *
 * @param lanes the lane of each partition, by partition index
 * @param overrides the settings that were given for this topic, by their Kafka names
 * @param policy the overrides resolved against this node's defaults
 */
public record Topic(
        TopicId id,
        String name,
        List<LaneId> lanes,
        Map<String, String> overrides,
        TopicPolicy policy,
        TopicMoves moves) {
    public Topic {
        lanes = List.copyOf(lanes);
        overrides = Map.copyOf(overrides);
    }

    public Topic(TopicId id, String name, List<LaneId> lanes, Map<String, String> overrides, TopicPolicy policy) {
        this(id, name, lanes, overrides, policy, TopicMoves.NONE);
    }

    public Topic withPolicy(TopicPolicy newPolicy) {
        return new Topic(id, name, lanes, overrides, newPolicy, moves);
    }

    public boolean hasPartition(int index) {
        return index >= 0 && index < lanes.size();
    }
}
