package dev.weir.broker.lag;

import org.apache.kafka.common.TopicPartition;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import java.util.List;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.PartitionId;
/** A partition of the catalog. */
record Hosted(Topic topic, Uuid topicId, TopicPartition name, PartitionId id) {
    static List<Hosted> allOf(Topic topic) {
        Uuid topicId = topic.id().toUuid();
        return IntStream.range(0, topic.lanes().size())
                .mapToObj(index -> new Hosted(topic, topicId, new TopicPartition(topic.name(), index), new PartitionId(topic.id(), index)))
                .toList();
    }
}
