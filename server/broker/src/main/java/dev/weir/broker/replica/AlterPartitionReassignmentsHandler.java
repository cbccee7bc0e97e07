package dev.weir.broker.replica;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData.ReassignablePartition;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignablePartitionResponse;
import org.apache.kafka.common.message.AlterPartitionReassignmentsResponseData.ReassignableTopicResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * AlterPartitionReassignments 0-1. It moves nothing, but takes a partition's replicas in another order: the first
 * becomes the preferred leader of every partition in its lane.
 */
record AlterPartitionReassignmentsHandler(PartitionRouter router)
        implements ApiHandler<AlterPartitionReassignmentsRequestData> {
    @Override
    public ApiSpec<AlterPartitionReassignmentsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_PARTITION_REASSIGNMENTS, AlterPartitionReassignmentsRequestData.class, 0, 1);
    }

    @Override
    public void handle(AlterPartitionReassignmentsRequestData request, RequestExchange exchange) {
        var response = new AlterPartitionReassignmentsResponseData()
                .setErrorMessage(null)
                .setAllowReplicationFactorChange(request.allowReplicationFactorChange());
        Map<LaneId, Integer> preferred = new HashMap<>();
        Map<LaneId, List<ReassignablePartitionResponse>> waiting = new HashMap<>();
        for (var asked : request.topics()) {
            var answers = new ReassignableTopicResponse().setName(asked.name());
            response.responses().add(answers);
            Topic topic = router.catalog().topic(asked.name());
            for (ReassignablePartition partition : asked.partitions()) {
                var answer = new ReassignablePartitionResponse().setPartitionIndex(partition.partitionIndex());
                answers.partitions().add(answer);
                ApiError error = check(router.viewOf(topic, partition.partitionIndex()), partition.replicas());
                setError(answer, error);
                if (topic != null && error.isSuccess()) {
                    LaneId lane = topic.lanes().get(partition.partitionIndex());
                    preferred.put(lane, partition.replicas().get(0));
                    waiting.computeIfAbsent(lane, unused -> new ArrayList<>()).add(answer);
                }
            }
        }
        ResponseGather gather = new ResponseGather(() -> exchange.reply(response));
        preferred.forEach((lane, node) -> {
            gather.addPart();
            router.topology().preferLeader(lane, node, error -> {
                requireNonNull(waiting.get(lane)).forEach(answer -> setError(answer, error));
                gather.partDone();
            });
        });
        gather.seal();
    }

    private static ApiError check(@Nullable LaneView lane, @Nullable List<Integer> replicas) {
        if (lane == null) {
            return new ApiError(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        if (replicas == null) {
            return new ApiError(Errors.NO_REASSIGNMENT_IN_PROGRESS);
        }
        return replicas.size() == lane.replicas().size() && replicas.containsAll(lane.replicas())
                ? ApiError.NONE
                : new ApiError(
                        Errors.INVALID_REPLICA_ASSIGNMENT,
                        "The partition is on " + lane.replicas()
                                + ". It moves with its lane, as nodes are added and removed.");
    }

    private static void setError(ReassignablePartitionResponse answer, ApiError error) {
        answer.setErrorCode(error.error().code()).setErrorMessage(error.message());
    }
}
