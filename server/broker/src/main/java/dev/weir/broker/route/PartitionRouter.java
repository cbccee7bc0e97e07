package dev.weir.broker.route;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.Topology;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Looks partitions up in the catalog.
 *
 * @param lanes the data lanes that this node serves, which may change at any time
 */
public record PartitionRouter(
        Catalog catalog, Map<LaneId, Lane> lanes, Topology topology, List<DerivedTopic> derivedTopics) {
    public PartitionRouter(Catalog catalog, Map<LaneId, Lane> lanes, Topology topology) {
        this(catalog, lanes, topology, List.of());
    }

    /** For a request that only reads, and so can be served by a derived topic too. */
    public PartitionRoute toRead(String topicName, int index) {
        for (DerivedTopic derived : derivedTopics) {
            if (derived.topic().name().equals(topicName)) {
                return derived.routeOf(index);
            }
        }
        return byName(topicName, index);
    }

    public PartitionRoute toRead(Uuid topicId, int index) {
        for (DerivedTopic derived : derivedTopics) {
            if (derived.topic().id().equals(TopicId.of(topicId))) {
                return derived.routeOf(index);
            }
        }
        return byId(topicId, index);
    }

    public PartitionRoute byName(String topicName, int index) {
        Topic topic = catalog.topic(topicName);
        return topic == null ? new PartitionRoute.Refused(Errors.UNKNOWN_TOPIC_OR_PARTITION) : routeOf(topic, index);
    }

    public PartitionRoute byId(Uuid topicId, int index) {
        Topic topic = catalog.topic(TopicId.of(topicId));
        return topic == null ? new PartitionRoute.Refused(Errors.UNKNOWN_TOPIC_ID) : routeOf(topic, index);
    }

    /** For a fetch, which a follower may serve too. */
    public PartitionRoute orToFollower(PartitionRoute route) {
        PartitionId partition = route instanceof PartitionRoute.Refused refused ? refused.elsewhere() : null;
        Topic topic = partition == null ? null : catalog.topic(partition.topic());
        if (partition == null || topic == null) {
            return route;
        }
        Lane followed = topology.readReplicas().followed(topic.lanes().get(partition.index()));
        return followed == null ? route : new PartitionRoute.To(topic, partition, followed);
    }

    private PartitionRoute routeOf(Topic topic, int index) {
        if (!topic.hasPartition(index)) {
            return new PartitionRoute.Refused(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        PartitionId partition = new PartitionId(topic.id(), index);
        Lane lane = lanes.get(topic.lanes().get(index));
        if (lane != null) {
            return new PartitionRoute.To(topic, partition, lane);
        }
        return topology.isClustered()
                ? new PartitionRoute.Refused(Errors.NOT_LEADER_OR_FOLLOWER, partition)
                : new PartitionRoute.Refused(Errors.KAFKA_STORAGE_ERROR);
    }

    /** Where the partition is, or null if there is no such partition. */
    public @Nullable LaneView viewOf(@Nullable Topic topic, int index) {
        return topic == null || !topic.hasPartition(index)
                ? null
                : topology.lane(topic.lanes().get(index)).of(topic, index);
    }
}
