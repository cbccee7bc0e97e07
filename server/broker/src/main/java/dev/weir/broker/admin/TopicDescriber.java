package dev.weir.broker.admin;

import dev.weir.broker.catalog.InternalTopics;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.Topology;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** Says who leads each partition of a topic, and where its replicas are. */
record TopicDescriber(Topology topology) {
    MetadataResponseTopic describe(Topic topic) {
        return new MetadataResponseTopic()
                .setName(topic.name())
                .setIsInternal(InternalTopics.contains(topic.name()))
                .setTopicId(topic.id().toUuid())
                .setPartitions(describe(topic, 0, topic.lanes().size()));
    }

    List<MetadataResponsePartition> describe(Topic topic, int from, int to) {
        List<MetadataResponsePartition> partitions = new ArrayList<>(to - from);
        Map<LaneId, LaneView> views = new HashMap<>();
        for (LaneId lane : topic.lanes().subList(from, to)) {
            int index = from + partitions.size();
            partitions.add(describe(views.computeIfAbsent(lane, topology::lane).of(topic, index))
                    .setPartitionIndex(index));
        }
        return partitions;
    }

    /** Without a leader there is no epoch, so a client believes that even though it has seen the partition led. */
    private static MetadataResponsePartition describe(LaneView lane) {
        return new MetadataResponsePartition()
                .setErrorCode((lane.hasLeader() ? Errors.NONE : Errors.LEADER_NOT_AVAILABLE).code())
                .setLeaderId(lane.leader())
                .setLeaderEpoch(lane.epoch())
                .setReplicaNodes(lane.replicas())
                .setIsrNodes(lane.inSync())
                .setOfflineReplicas(lane.offline());
    }
}
