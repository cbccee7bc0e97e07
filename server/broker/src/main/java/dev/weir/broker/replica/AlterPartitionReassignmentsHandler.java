package dev.weir.broker.replica;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.admin.ReplicaAssignments;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicMoves;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.MovePartitions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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

/** AlterPartitionReassignments 0-1. A partition moves to a lane that has the replicas in the given order. The reply comes once that has begun. */
record AlterPartitionReassignmentsHandler(MetadataController controller, Topology topology)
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
        List<MovePartitions> changes = new ArrayList<>();
        List<List<ReassignablePartitionResponse>> waiting = new ArrayList<>();
        for (var asked : request.topics()) {
            var answers = new ReassignableTopicResponse().setName(asked.name());
            response.responses().add(answers);
            Topic topic = controller.catalog().topic(asked.name());
            Map<Integer, List<Integer>> assignments = new LinkedHashMap<>();
            List<ReassignablePartitionResponse> accepted = new ArrayList<>();
            for (ReassignablePartition partition : asked.partitions()) {
                var answer = new ReassignablePartitionResponse().setPartitionIndex(partition.partitionIndex());
                answers.partitions().add(answer);
                ApiError error = check(topic, partition, request.allowReplicationFactorChange());
                setError(answer, error);
                if (error.isSuccess()) {
                    assignments.put(partition.partitionIndex(), requireNonNullElse(partition.replicas(), List.of()));
                    accepted.add(answer);
                }
            }
            if (topic != null && !accepted.isEmpty() && topology.isClustered()) {
                changes.add(MovePartitions.toNodes(topic.id(), assignments));
                waiting.add(accepted);
            }
        }
        if (changes.isEmpty()) {
            exchange.reply(response);
            return;
        }
        controller.change(changes, false, results -> {
            for (int i = 0; i < results.size(); i++) {
                ApiError error = results.get(i).error();
                waiting.get(i).forEach(answer -> setError(answer, error));
            }
            exchange.reply(response);
        });
    }

    private ApiError check(@Nullable Topic topic, ReassignablePartition partition, boolean mayChangeFactor) {
        int index = partition.partitionIndex();
        if (topic == null || !topic.hasPartition(index)) {
            return new ApiError(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        TopicMoves.Move move = topic.moves().underWay().get(index);
        List<Integer> replicas = partition.replicas();
        if (replicas == null) {
            return move == null ? new ApiError(Errors.NO_REASSIGNMENT_IN_PROGRESS) : ApiError.NONE;
        }
        ApiError error = new ReplicaAssignments(topology).errorOf(replicas);
        int factor = topology.lane(move == null ? topic.lanes().get(index) : move.target())
                .replicas()
                .size();
        return error.isFailure() || mayChangeFactor || factor == replicas.size()
                ? error
                : new ApiError(
                        Errors.INVALID_REPLICATION_FACTOR,
                        "The replication factor would change from %d to %d, which the request forbids."
                                .formatted(factor, replicas.size()));
    }

    private static void setError(ReassignablePartitionResponse answer, ApiError error) {
        answer.setErrorCode(error.error().code()).setErrorMessage(error.message());
    }
}
