package dev.weir.broker.group.share;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.GroupRouter;
import dev.weir.log.TopicId;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData.DeleteShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** DeleteShareGroupOffsets 0. The group must have no members. It works on a full disk. */
record DeleteShareGroupOffsetsHandler(GroupRouter router) implements ApiHandler<DeleteShareGroupOffsetsRequestData> {
    @Override
    public ApiSpec<DeleteShareGroupOffsetsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DELETE_SHARE_GROUP_OFFSETS, DeleteShareGroupOffsetsRequestData.class, 0, 0);
    }

    @Override
    public void handle(DeleteShareGroupOffsetsRequestData request, RequestExchange exchange) {
        Consumer<ApiError> refuse = error -> exchange.reply(new DeleteShareGroupOffsetsResponseData()
                .setErrorCode(error.error().code())
                .setErrorMessage(error.messageWithFallback()));
        Consumer<Errors> fail = error -> refuse.accept(new ApiError(error));
        router.submitNamed(
                request.groupId(),
                fail,
                group -> ShareGroupKind.onExisting(group, refuse, share -> {
                    Map<String, TopicId> known = request.topics().stream()
                            .map(asked -> share.topic(asked.topicName()))
                            .filter(topic ->
                                    topic != null && share.sharedTopics().contains(topic.id()))
                            .collect(Collectors.toMap(Topic::name, Topic::id, (first, repeated) -> first));
                    return share.deleteOffsets(
                            Set.copyOf(known.values()),
                            fail,
                            outcomes -> exchange.reply(response(request, known, outcomes)));
                }));
    }

    private static DeleteShareGroupOffsetsResponseData response(
            DeleteShareGroupOffsetsRequestData request, Map<String, TopicId> known, Map<TopicId, Errors> outcomes) {
        var response = new DeleteShareGroupOffsetsResponseData();
        for (var asked : request.topics()) {
            TopicId topic = known.get(asked.topicName());
            ApiError error = topic == null
                    ? new ApiError(Errors.UNKNOWN_TOPIC_OR_PARTITION, "The group has no offsets in such a topic.")
                    : new ApiError(requireNonNull(outcomes.get(topic)));
            response.responses()
                    .add(new DeleteShareGroupOffsetsResponseTopic()
                            .setTopicName(asked.topicName())
                            .setTopicId(topic == null ? Uuid.ZERO_UUID : topic.toUuid())
                            .setErrorCode(error.error().code())
                            .setErrorMessage(error.isFailure() ? error.messageWithFallback() : null));
        }
        return response;
    }
}
