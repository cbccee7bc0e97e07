package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.plus;
import static java.util.Objects.requireNonNullElse;
import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import java.util.List;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreatePartitionsResponseData;
import org.apache.kafka.common.message.CreatePartitionsResponseData.CreatePartitionsTopicResult;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsResponseData;
import org.apache.kafka.common.message.DeleteTopicsResponseData.DeletableTopicResult;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The guards of the APIs that create, grow and delete topics. */
final class TopicGuards {
    private TopicGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(CreateTopicsRequestData.class, CreateTopicsResponseData.class, TopicGuards::create);
        guards.add(CreatePartitionsRequestData.class, CreatePartitionsResponseData.class, TopicGuards::grow);
        guards.add(DeleteTopicsRequestData.class, DeleteTopicsResponseData.class, TopicGuards::delete);
    }

    static boolean mayCreate(String topic, GuardedRequest<?> passage) {
        return passage.rights.allowsOnCluster(CREATE) || passage.mayOnTopic(CREATE, topic);
    }

    private static void create(CreateTopicsRequestData request, GuardedRequest<CreateTopicsResponseData> passage) {
        passage.amend(response -> response.topics().stream()
                .filter(topic -> passage.version() >= 5
                        && topic.errorCode() == Errors.NONE.code()
                        && !passage.rights.allows(DESCRIBE_CONFIGS, TOPIC, topic.name()))
                .forEach(topic -> topic.setConfigs(List.of())
                        .setNumPartitions(-1)
                        .setReplicationFactor((short) -1)
                        .setTopicConfigErrorCode(TOPIC_DENIED)));
        passage.withhold(
                request.topics(),
                topic -> mayCreate(topic.name(), passage),
                (response, topic) -> response.topics()
                        .add(new CreatableTopicResult()
                                .setName(topic.name())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("Not allowed: this needs CREATE on the topic or the cluster")));
    }

    private static void grow(
            CreatePartitionsRequestData request, GuardedRequest<CreatePartitionsResponseData> passage) {
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(ALTER, topic.name()),
                (response, topic) -> response.setResults(plus(
                        response.results(),
                        new CreatePartitionsTopicResult()
                                .setName(topic.name())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("Not allowed: this needs ALTER on the topic"))));
    }

    private static void delete(DeleteTopicsRequestData request, GuardedRequest<DeleteTopicsResponseData> passage) {
        passage.withhold(
                request.topicNames(),
                name -> passage.mayOnTopic(DELETE, name),
                (response, name) -> response.responses().add(notDeleted(name)));
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(DELETE, requireNonNullElse(topic.name(), ""), topic.topicId()),
                (response, topic) ->
                        response.responses().add(notDeleted(topic.name()).setTopicId(topic.topicId())));
    }

    private static DeletableTopicResult notDeleted(@Nullable String name) {
        return new DeletableTopicResult()
                .setName(name)
                .setErrorCode(TOPIC_DENIED)
                .setErrorMessage("Not allowed: this needs DELETE on the topic");
    }
}
