package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.TopicCreator;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicRecord;
import dev.weir.broker.metadata.TopicResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicConfigs;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.protocol.ApiKeys;

/** CreateTopics 2-7. The reply comes once the topics can be used. From version 5 it lists their settings. */
record CreateTopicsHandler(MetadataController controller, NewTopicCheck check, TopicConfigRows configRows)
        implements ApiHandler<CreateTopicsRequestData>, TopicCreator {
    @Override
    public ApiSpec<CreateTopicsRequestData> spec() {
        return ApiSpec.of(ApiKeys.CREATE_TOPICS, CreateTopicsRequestData.class, 2, 7);
    }

    @Override
    public void handle(CreateTopicsRequestData request, RequestExchange exchange) {
        create(request, exchange::reply);
    }

    @Override
    public void create(CreateTopicsRequestData request, Consumer<CreateTopicsResponseData> done) {
        CreateTopicsResponseData response = new CreateTopicsResponseData();
        KeyedLists.makeRoom(response.topics(), request.topics().size());
        // The topics of a large request mostly have the same settings, and can share one list.
        Map<Map<String, String>, List<CreatableTopicConfigs>> configsByOverrides = new HashMap<>();
        BiConsumer<CreatableTopic, TopicResult> report = (asked, result) -> {
            CreatableTopicResult answer = new CreatableTopicResult()
                    .setName(asked.name())
                    .setErrorCode(result.error().error().code())
                    .setErrorMessage(result.error().message());
            TopicRecord topic = result.topic();
            if (topic != null) {
                answer.setTopicId(
                                request.validateOnly()
                                        ? Uuid.ZERO_UUID
                                        : topic.id().toUuid())
                        .setNumPartitions(topic.lanes().size())
                        .setReplicationFactor((short) topic.replicationFactor())
                        .setConfigs(configsByOverrides.computeIfAbsent(topic.overrides(), this::configs));
            }
            response.topics().add(answer);
        };
        new TopicRequest<>(request.topics(), CreatableTopic::name)
                .run(controller, request.validateOnly(), check, report, () -> done.accept(response));
    }

    private List<CreatableTopicConfigs> configs(Map<String, String> overrides) {
        return configRows.ofTopic(overrides).stream()
                .map(row -> new CreatableTopicConfigs()
                        .setName(row.name())
                        .setValue(row.effective().value())
                        .setConfigSource(row.effective().source().id()))
                .toList();
    }
}
