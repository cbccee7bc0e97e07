package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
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
        guards.add(CreateTopicsRequestData.class, CreateTopicsResponseData.class, TopicGuards::createTopics);
        guards.add(
                CreatePartitionsRequestData.class, CreatePartitionsResponseData.class, TopicGuards::createPartitions);
        guards.add(DeleteTopicsRequestData.class, DeleteTopicsResponseData.class, TopicGuards::deleteTopics);
    }

    static boolean mayCreate(String topic, GuardedRequest<?> guarded) {
        return guarded.rights.allowsOnCluster(CREATE) || guarded.authorizeTopic(CREATE, topic);
    }

    private static void createTopics(
            CreateTopicsRequestData request, GuardedRequest<CreateTopicsResponseData> guarded) {
        guarded.amendResponse(response -> response.topics().stream()
                .filter(topic -> guarded.version() >= 5
                        && topic.errorCode() == Errors.NONE.code()
                        && !guarded.rights.allows(DESCRIBE_CONFIGS, TOPIC, topic.name()))
                .forEach(topic -> topic.setConfigs(List.of())
                        .setNumPartitions(-1)
                        .setReplicationFactor((short) -1)
                        .setTopicConfigErrorCode(TOPIC_DENIED)));
        guarded.removeUnauthorized(
                request.topics(),
                topic -> mayCreate(topic.name(), guarded),
                (response, topic) -> response.topics()
                        .add(new CreatableTopicResult()
                                .setName(topic.name())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("Not allowed: this needs CREATE on the topic or the cluster")));
    }

    private static void createPartitions(
            CreatePartitionsRequestData request, GuardedRequest<CreatePartitionsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(ALTER, topic.name()),
                (response, topic) -> response.setResults(appended(
                        response.results(),
                        new CreatePartitionsTopicResult()
                                .setName(topic.name())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("Not allowed: this needs ALTER on the topic"))));
    }

    private static void deleteTopics(
            DeleteTopicsRequestData request, GuardedRequest<DeleteTopicsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.topicNames(),
                name -> guarded.authorizeTopic(DELETE, name),
                (response, name) -> response.responses().add(deleteError(name)));
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(DELETE, requireNonNullElse(topic.name(), ""), topic.topicId()),
                (response, topic) ->
                        response.responses().add(deleteError(topic.name()).setTopicId(topic.topicId())));
    }

    private static DeletableTopicResult deleteError(@Nullable String name) {
        return new DeletableTopicResult()
                .setName(name)
                .setErrorCode(TOPIC_DENIED)
                .setErrorMessage("Not allowed: this needs DELETE on the topic");
    }
}
