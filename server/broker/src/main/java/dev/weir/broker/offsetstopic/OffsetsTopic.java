package dev.weir.broker.offsetstopic;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.DerivedTopic;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.lane.Lane;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.protocol.Errors;

/** The topic, and those of its partitions that this node leads. Safe to use from any thread. */
public final class OffsetsTopic implements DerivedTopic {
    private static final Map<String, String> SETTINGS =
            Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);

    private final Topic topic;
    private final Catalog catalog;
    private final Map<LaneId, OffsetsPartition> led = new ConcurrentHashMap<>();

    public OffsetsTopic(Catalog stored, List<LaneId> laneOfSlot, TopicDefaults defaults) {
        topic = new Topic(
                InternalTopics.OFFSETS_ID,
                InternalTopics.OFFSETS,
                laneOfSlot.stream().distinct().toList(),
                SETTINGS,
                defaults.policy(SETTINGS, 1));
        catalog = new ExtendedCatalog(stored, topic);
    }

    @Override
    public Topic topic() {
        return topic;
    }

    /** The stored topics and this one, for whatever only names or describes topics. */
    public Catalog catalog() {
        return catalog;
    }

    /** Call it on the loop of a coordinator lane, before anything is written in this term. */
    public void lead(Lane lane) {
        OffsetsPartition partition = new OffsetsPartition(lane, catalog);
        lane.replica().watchTable(partition::onTableChanged);
        led.put(lane.id(), partition);
    }

    /** Call it on the lane's loop. */
    public void resign(Lane lane) {
        OffsetsPartition partition = led.remove(lane.id());
        if (partition != null) {
            lane.replica().watchTable(unused -> {});
            partition.close();
        }
    }

    @Override
    public PartitionRoute routeOf(int index) {
        if (!topic.hasPartition(index)) {
            return new PartitionRoute.Refused(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        OffsetsPartition partition = led.get(topic.lanes().get(index));
        return partition == null
                ? new PartitionRoute.Refused(Errors.NOT_LEADER_OR_FOLLOWER)
                : new PartitionRoute.To(topic, new PartitionId(topic.id(), index), partition.lane(), partition);
    }
}
