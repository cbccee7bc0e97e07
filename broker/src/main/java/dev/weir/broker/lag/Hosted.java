package dev.weir.broker.lag;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import org.apache.kafka.common.TopicPartition;

/** A partition of the catalog. */
record Hosted(Topic topic, TopicPartition name, PartitionId id) {
    static Hosted of(Topic topic, int index) {
        return new Hosted(topic, new TopicPartition(topic.name(), index), new PartitionId(topic.id(), index));
    }
}
