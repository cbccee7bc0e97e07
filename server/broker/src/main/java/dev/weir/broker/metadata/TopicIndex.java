package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The live topics as the controller plans with them. It runs ahead of the published catalog by one batch. */
final class TopicIndex {
    private final Map<TopicId, TopicRecord> byId = new HashMap<>();
    private final Map<String, TopicRecord> byCollisionKey = new HashMap<>();
    private final Map<LaneId, Integer> partitionsOnLane = new HashMap<>();
    private int partitionCount;

    @Nullable
    TopicRecord find(TopicId id) {
        return byId.get(id);
    }

    @Nullable
    TopicRecord find(String name) {
        TopicRecord topic = findAlike(name);
        return topic != null && topic.name().equals(name) ? topic : null;
    }

    /** The topic that has this name, or one that collides with it. */
    @Nullable
    TopicRecord findAlike(String name) {
        return byCollisionKey.get(TopicNames.collisionKey(name));
    }

    int partitionCount() {
        return partitionCount;
    }

    int partitionsOn(LaneId lane) {
        return partitionsOnLane.getOrDefault(lane, 0);
    }

    /** Null stands for no topic. */
    void replace(@Nullable TopicRecord old, @Nullable TopicRecord next) {
        if (old != null) {
            byId.remove(old.id());
            byCollisionKey.remove(TopicNames.collisionKey(old.name()));
            count(old, -1);
        }
        if (next != null) {
            byId.put(next.id(), next);
            byCollisionKey.put(TopicNames.collisionKey(next.name()), next);
            count(next, 1);
        }
    }

    private void count(TopicRecord topic, int sign) {
        topic.lanes().forEach(lane -> partitionsOnLane.merge(lane, sign, Integer::sum));
        partitionCount += sign * topic.lanes().size();
    }
}
