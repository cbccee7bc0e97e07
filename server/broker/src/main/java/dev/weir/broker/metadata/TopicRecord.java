package dev.weir.broker.metadata;

import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.settings.SettingsException;
import java.util.List;
import java.util.Map;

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
        TopicPast past) {
    public TopicRecord {
        lanes = List.copyOf(lanes);
        overrides = Map.copyOf(overrides);
    }

    TopicRecord withLanes(long newVersion, List<LaneId> newLanes) {
        return new TopicRecord(id, newVersion, deleted, name, replicationFactor, newLanes, overrides, past);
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
                past.after(overrides, newOverrides));
    }

    TopicRecord asDeleted(long newVersion) {
        return new TopicRecord(id, newVersion, true, name, replicationFactor, lanes, Map.of(), past);
    }
}
