package dev.weir.broker.group.share;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.log.PartitionId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** AlterShareGroupOffsets 0. The group must have no members, and is made if it does not exist. */
record AlterShareGroupOffsetsHandler(GroupRouter router, ShareGroupKind kind)
        implements ApiHandler<AlterShareGroupOffsetsRequestData> {
    @Override
    public ApiSpec<AlterShareGroupOffsetsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_SHARE_GROUP_OFFSETS, AlterShareGroupOffsetsRequestData.class, 0, 0);
    }

    @Override
    public void handle(AlterShareGroupOffsetsRequestData request, RequestExchange exchange) {
        Consumer<ApiError> refuse = error -> exchange.reply(new AlterShareGroupOffsetsResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.messageWithFallback()));
        Consumer<Errors> fail = error -> refuse.accept(new ApiError(error));
        if (request.groupId().isEmpty()) {
            fail.accept(Errors.INVALID_GROUP_ID);
        } else if (request.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .anyMatch(partition -> partition.startOffset() < 0)) {
            refuse.accept(new ApiError(Errors.INVALID_REQUEST, "A start offset may not be negative."));
        } else {
            router.submitCreating(
                    request.groupId(),
                    fail,
                    group -> kind.onNewOrExisting(group, refuse, share -> reset(request, share, fail, exchange)));
        }
    }

    private static GroupResult reset(
            AlterShareGroupOffsetsRequestData request,
            ShareGroup share,
            Consumer<Errors> fail,
            RequestExchange exchange) {
        Map<String, Topic> topics = new HashMap<>();
        Map<PartitionId, Long> offsets = new HashMap<>();
        for (var asked : request.topics()) {
            Topic topic = share.topic(asked.topicName());
            for (var partition : asked.partitions()) {
                if (topic != null && topic.hasPartition(partition.partitionIndex())) {
                    topics.put(topic.name(), topic);
                    offsets.put(new PartitionId(topic.id(), partition.partitionIndex()), partition.startOffset());
                }
            }
        }
        return share.resetOffsets(
                topics.values(), offsets, fail, outcomes -> exchange.reply(response(request, topics, outcomes)));
    }

    private static AlterShareGroupOffsetsResponseData response(
            AlterShareGroupOffsetsRequestData request, Map<String, Topic> topics, Map<PartitionId, Errors> outcomes) {
        var response = new AlterShareGroupOffsetsResponseData();
        if (outcomes.containsValue(Errors.COORDINATOR_NOT_AVAILABLE)) {
            // Clients try again only if the whole request has this error.
            return response.setErrorCode(Errors.COORDINATOR_NOT_AVAILABLE.code())
                    .setErrorMessage("A partition's leader did not answer.");
        }
        KeyedLists.makeRoom(response.responses(), request.topics().size());
        for (var asked : request.topics()) {
            Topic topic = topics.get(asked.topicName());
            var answer = new AlterShareGroupOffsetsResponseTopic()
                    .setTopicName(asked.topicName())
                    .setTopicId(topic == null ? Uuid.ZERO_UUID : topic.id().toUuid());
            for (var partition : asked.partitions()) {
                Errors error = requireNonNullElse(
                        topic == null ? null : outcomes.get(new PartitionId(topic.id(), partition.partitionIndex())),
                        Errors.UNKNOWN_TOPIC_OR_PARTITION);
                answer.partitions()
                        .add(new AlterShareGroupOffsetsResponsePartition()
                                .setPartitionIndex(partition.partitionIndex())
                                .setErrorCode(error.code())
                                .setErrorMessage(error == Errors.NONE ? null : error.message()));
            }
            response.responses().add(answer);
        }
        return response;
    }
}
