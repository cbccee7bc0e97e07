package dev.weir.broker.lag;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A partition of the catalog. */
record HostedPartition(Topic topic, Uuid topicId, TopicPartition name, PartitionId id) {
    static List<HostedPartition> allOf(Topic topic) {
        Uuid topicId = topic.id().toUuid();
        return IntStream.range(0, topic.lanes().size())
                .mapToObj(index -> new HostedPartition(
                        topic, topicId, new TopicPartition(topic.name(), index), new PartitionId(topic.id(), index)))
                .toList();
    }
}
