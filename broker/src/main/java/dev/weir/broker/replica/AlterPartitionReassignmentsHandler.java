package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.Exchange;
import dev.weir.broker.route.Route;
import dev.weir.broker.route.Router;
import java.util.List;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** AlterPartitionReassignments 0-1. It succeeds only for the node that every partition is on already. */
record AlterPartitionReassignmentsHandler(Router router, int nodeId)
        implements ApiHandler<AlterPartitionReassignmentsRequestData> {
    @Override
    public ApiSpec<AlterPartitionReassignmentsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_PARTITION_REASSIGNMENTS, AlterPartitionReassignmentsRequestData.class, 0, 1);
    }

    @Override
    public void handle(AlterPartitionReassignmentsRequestData request, Exchange exchange) {
        exchange.reply(new AlterPartitionReassignmentsResponseData()
                .setErrorMessage(null)
                .setAllowReplicationFactorChange(request.allowReplicationFactorChange())
                .setResponses(request.topics().stream()
                        .map(topic -> new ReassignableTopicResponse()
                                .setName(topic.name())
                                .setPartitions(topic.partitions().stream()
                                        .map(partition -> answer(topic.name(), partition))
                                        .toList()))
                        .toList()));
    }

    private ReassignablePartitionResponse answer(String topic, ReassignablePartition asked) {
        ApiError outcome = ApiError.NONE;
        if (router.byName(topic, asked.partitionIndex()) instanceof Route.Refused refused) {
            outcome = new ApiError(refused.error());
        } else if (asked.replicas() == null) {
            outcome = new ApiError(Errors.NO_REASSIGNMENT_IN_PROGRESS);
        } else if (!asked.replicas().equals(List.of(nodeId))) {
            outcome = new ApiError(Errors.INVALID_REPLICA_ASSIGNMENT, "The cluster's only node is " + nodeId + ".");
        }
        return new ReassignablePartitionResponse()
                .setPartitionIndex(asked.partitionIndex())
                .setErrorCode(outcome.error().code())
                .setErrorMessage(outcome.message());
    }
}
