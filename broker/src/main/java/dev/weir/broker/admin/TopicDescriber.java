package dev.weir.broker.admin;

import dev.weir.broker.catalog.Topic;
import dev.weir.log.LaneId;
import dev.weir.log.lane.TopicHost;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Says who leads each partition of a topic: this node, unless the partition's lane is offline. */
final class TopicDescriber {
    private static final int NO_LEADER = -1;

    private final int nodeId;
    private final List<Integer> thisNode;
    private final Map<LaneId, TopicHost> dataLanes;

    TopicDescriber(int nodeId, Map<LaneId, TopicHost> dataLanes) {
        this.nodeId = nodeId;
        this.thisNode = List.of(nodeId);
        this.dataLanes = Map.copyOf(dataLanes);
    }

    MetadataResponseTopic describe(Topic topic) {
        List<MetadataResponsePartition> partitions =
                new ArrayList<>(topic.lanes().size());
        for (LaneId lane : topic.lanes()) {
            partitions.add(describe(dataLanes.get(lane)).setPartitionIndex(partitions.size()));
        }
        return new MetadataResponseTopic()
                .setName(topic.name())
                .setTopicId(topic.id().toUuid())
                .setPartitions(partitions);
    }

    private MetadataResponsePartition describe(@Nullable TopicHost lane) {
        MetadataResponsePartition partition = new MetadataResponsePartition().setReplicaNodes(thisNode);
        if (lane != null && lane.isOnline()) {
            return partition
                    .setLeaderId(nodeId)
                    .setLeaderEpoch(lane.leaderEpoch())
                    .setIsrNodes(thisNode);
        }
        // With no epoch, a client believes this even though it has seen the partition led.
        return partition
                .setErrorCode(Errors.LEADER_NOT_AVAILABLE.code())
                .setLeaderId(NO_LEADER)
                .setOfflineReplicas(thisNode);
    }
}
