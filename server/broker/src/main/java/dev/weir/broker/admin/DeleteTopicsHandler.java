package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.DeleteTopic;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.broker.metadata.TopicRecord;
import dev.weir.broker.metadata.TopicResult;
import dev.weir.log.TopicId;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData.DeleteTopicState;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DeleteTopics 1-6. Version 6 names each topic by name or by id. It works on a full disk. */
record DeleteTopicsHandler(MetadataController controller) implements ApiHandler<DeleteTopicsRequestData> {
    @Override
    public ApiSpec<DeleteTopicsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DELETE_TOPICS, DeleteTopicsRequestData.class, 1, 6);
    }

    @Override
    public void handle(DeleteTopicsRequestData request, RequestExchange exchange) {
        List<DeleteTopicState> topics = exchange.version() >= 6
                ? request.topics()
                : request.topicNames().stream()
                        .map(name -> new DeleteTopicState().setName(name))
                        .toList();
        DeleteTopicsResponseData response = new DeleteTopicsResponseData();
        KeyedLists.makeRoom(response.responses(), topics.size());
        BiConsumer<DeleteTopicState, TopicResult> report = (asked, result) -> {
            TopicRecord topic = result.topic();
            response.responses()
                    .add(new DeletableTopicResult()
                            .setName(topic == null ? asked.name() : topic.name())
                            .setTopicId(
                                    topic == null ? asked.topicId() : topic.id().toUuid())
                            .setErrorCode(result.error().error().code())
                            .setErrorMessage(result.error().message()));
        };
        new TopicRequest<>(topics, topic -> topic)
                .run(controller, false, DeleteTopicsHandler::check, report, () -> exchange.reply(response));
    }

    private static TopicChange check(DeleteTopicState topic) throws ItemRefusal {
        boolean hasId = !topic.topicId().equals(Uuid.ZERO_UUID);
        if (hasId == (topic.name() != null)) {
            throw new ItemRefusal(Errors.INVALID_REQUEST, "Give either the topic's name or its id.");
        }
        return hasId ? DeleteTopic.withId(TopicId.of(topic.topicId())) : DeleteTopic.named(topic.name());
    }
}
