package dev.weir.broker.route;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;

/**
 * Looks partitions up in the catalog.
 *
 * @param lanes the data lanes that could be opened
 */
public record Router(Catalog catalog, Map<LaneId, Lane> lanes) {

    public Route byName(String topicName, int index) {
        Topic topic = catalog.topic(topicName);
        return topic == null ? new Route.Refused(Errors.UNKNOWN_TOPIC_OR_PARTITION) : within(topic, index);
    }

    public Route byId(Uuid topicId, int index) {
        Topic topic = catalog.topic(TopicId.of(topicId));
        return topic == null ? new Route.Refused(Errors.UNKNOWN_TOPIC_ID) : within(topic, index);
    }

    private Route within(Topic topic, int index) {
        if (!topic.hasPartition(index)) {
            return new Route.Refused(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        Lane lane = lanes.get(topic.lanes().get(index));
        return lane == null
                ? new Route.Refused(Errors.KAFKA_STORAGE_ERROR)
                : new Route.To(topic, new PartitionId(topic.id(), index), lane);
    }
}
