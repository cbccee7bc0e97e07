package dev.weir.broker.metadata;

import dev.weir.broker.catalog.TopicMoves;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.partition.Residence;
import dev.weir.settings.SettingsException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A topic as it is stored.
 *
 * @param version the metadata version of its last change; no two changes share one
 * @param deleted whether it is kept only until its lanes have dropped it
 * @param lanes the lane of each partition
 */
public record TopicRecord(
        TopicId id,
        long version,
        boolean deleted,
        String name,
        int replicationFactor,
        List<LaneId> lanes,
        Map<String, String> overrides,
        TopicPast past,
        TopicMoves moves) {
    public TopicRecord {
        lanes = List.copyOf(lanes);
        overrides = Map.copyOf(overrides);
    }

    public TopicRecord(
            TopicId id,
            long version,
            boolean deleted,
            String name,
            int replicationFactor,
            List<LaneId> lanes,
            Map<String, String> overrides,
            TopicPast past) {
        this(id, version, deleted, name, replicationFactor, lanes, overrides, past, TopicMoves.NONE);
    }

    TopicRecord withMoves(long newVersion, int factor, List<LaneId> newLanes, TopicMoves newMoves) {
        return new TopicRecord(id, newVersion, deleted, name, factor, newLanes, overrides, past, newMoves);
    }

    /** What each lane that has to do with the topic is to hold of it, by partition index. */
    Map<LaneId, Map<Integer, Residence>> residences() {
        Map<LaneId, Map<Integer, Residence>> byLane = new HashMap<>();
        Function<LaneId, Map<Integer, Residence>> in =
                lane -> byLane.computeIfAbsent(lane, unused -> new LinkedHashMap<>());
        moves.formerLanes().forEach(lane -> byLane.put(lane, new LinkedHashMap<>()));
        for (int index = 0; index < lanes.size(); index++) {
            TopicMoves.Move move = moves.underWay().get(index);
            int epochOffset = moves.epochOffsetOf(index);
            in.apply(lanes.get(index))
                    .put(
                            index,
                            move == null
                                    ? Residence.settled(epochOffset)
                                    : Residence.leaving(epochOffset, move.attempt()));
            if (move != null) {
                in.apply(move.target()).put(index, Residence.arriving(lanes.get(index), move.attempt()));
            }
        }
        return byLane;
    }

    TopicRecord withLanes(long newVersion, List<LaneId> newLanes) {
        return new TopicRecord(id, newVersion, deleted, name, replicationFactor, newLanes, overrides, past, moves);
    }

    /** Throws {@link SettingsException} if the topic cannot go from its settings to these. */
    TopicRecord withOverrides(long newVersion, Map<String, String> newOverrides) {
        return new TopicRecord(
                id,
                newVersion,
                deleted,
                name,
                replicationFactor,
                lanes,
                newOverrides,
                past.after(overrides, newOverrides),
                moves);
    }

    TopicRecord asDeleted(long newVersion) {
        return new TopicRecord(id, newVersion, true, name, replicationFactor, lanes, Map.of(), past, moves);
    }
}
