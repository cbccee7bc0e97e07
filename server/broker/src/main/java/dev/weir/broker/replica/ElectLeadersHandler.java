package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.route.PartitionRouter;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ElectLeadersResponseData;
import org.apache.kafka.common.message.ElectLeadersResponseData.PartitionResult;
import org.apache.kafka.common.message.ElectLeadersResponseData.ReplicaElectionResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ElectLeaders 0-2. A preferred leader takes over unasked as soon as it can, so this only tells whether it has. */
record ElectLeadersHandler(PartitionRouter router) implements ApiHandler<ElectLeadersRequestData> {
    @Override
    public ApiSpec<ElectLeadersRequestData> spec() {
        return ApiSpec.of(ApiKeys.ELECT_LEADERS, ElectLeadersRequestData.class, 0, 2);
    }

    @Override
    public void handle(ElectLeadersRequestData request, RequestExchange exchange) {
        var response = new ElectLeadersResponseData();
        // Asked about every partition, Kafka leaves out those that need no election.
        if (request.topicPartitions() != null) {
            for (var topic : request.topicPartitions()) {
                response.replicaElectionResults()
                        .add(new ReplicaElectionResult()
                                .setTopic(topic.topic())
                                .setPartitionResult(topic.partitions().stream()
                                        .map(index -> electLeader(topic.topic(), index))
                                        .toList()));
            }
        }
        exchange.reply(response);
    }

    private PartitionResult electLeader(String topic, int index) {
        LaneView lane = router.viewOf(router.catalog().topic(topic), index);
        Errors error = Errors.PREFERRED_LEADER_NOT_AVAILABLE;
        if (lane == null) {
            error = Errors.UNKNOWN_TOPIC_OR_PARTITION;
        } else if (lane.leader() == lane.replicas().get(0)) {
            error = Errors.ELECTION_NOT_NEEDED;
        } else if (lane.inSync().contains(lane.replicas().get(0))) {
            error = Errors.NONE;
        }
        return new PartitionResult()
                .setPartitionId(index)
                .setErrorCode(error.code())
                .setErrorMessage(error.message());
    }
}
