package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.log.LaneId;
import java.util.List;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeQuorumResponseData;
import org.apache.kafka.common.message.DescribeQuorumResponseData.ReplicaState;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** DescribeQuorum 0-2. Every node is a voter, and the offsets count changes to topics. That of one out of sync is unknown. */
record DescribeQuorumHandler(MetadataController controller, Topology topology, SecurityProtocol protocol)
        implements ApiHandler<DescribeQuorumRequestData> {
    private static final String METADATA_TOPIC = "__cluster_metadata";

    @Override
    public ApiSpec<DescribeQuorumRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_QUORUM, DescribeQuorumRequestData.class, 0, 2);
    }

    @Override
    public void handle(DescribeQuorumRequestData request, RequestExchange exchange) {
        var response = new DescribeQuorumResponseData();
        for (var topic : request.topics()) {
            response.topics()
                    .add(new DescribeQuorumResponseData.TopicData()
                            .setTopicName(topic.topicName())
                            .setPartitions(topic.partitions().stream()
                                    .map(partition -> describe(
                                            topic.topicName(),
                                            partition.partitionIndex(),
                                            exchange.loop().nowMillis()))
                                    .toList()));
        }
        for (NodeIdentity node : exchange.version() >= 2 ? topology.serving() : List.<NodeIdentity>of()) {
            var voter = new DescribeQuorumResponseData.Node().setNodeId(node.nodeId());
            voter.listeners()
                    .add(new DescribeQuorumResponseData.Listener()
                            .setName(protocol.name)
                            .setHost(node.host())
                            .setPort(node.port()));
            response.nodes().add(voter);
        }
        exchange.reply(response);
    }

    private DescribeQuorumResponseData.PartitionData describe(String topic, int index, long nowMillis) {
        var partition = new DescribeQuorumResponseData.PartitionData().setPartitionIndex(index);
        if (!topic.equals(METADATA_TOPIC) || index != 0) {
            return partition.setErrorCode(Errors.UNKNOWN_TOPIC_OR_PARTITION.code());
        }
        long version = controller.version();
        LaneView lane = topology.lane(LaneId.METADATA);
        return partition
                .setLeaderId(topology.controllerId())
                .setLeaderEpoch(Math.max(0, lane.epoch()))
                .setHighWatermark(version)
                .setCurrentVoters(topology.members().stream()
                        .map(id -> {
                            boolean inSync = id == topology.controllerId()
                                    || lane.inSync().contains(id);
                            return new ReplicaState()
                                    .setReplicaId(id)
                                    .setLogEndOffset(inSync ? version : -1)
                                    .setLastFetchTimestamp(inSync ? nowMillis : -1)
                                    .setLastCaughtUpTimestamp(inSync ? nowMillis : -1);
                        })
                        .toList());
    }
}
