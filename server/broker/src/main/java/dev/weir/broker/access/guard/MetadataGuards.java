package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.filtered;
import static java.util.Objects.requireNonNullElse;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.resource.ResourceType.CLUSTER;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsRequestData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData;
import org.apache.kafka.common.message.DescribeTopicPartitionsResponseData.DescribeTopicPartitionsResponseTopic;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataResponse;

/** The guards of the APIs that list topics and brokers. A denied name gets one answer whether or not it exists. */
final class MetadataGuards {
    /** A page has 2,000 partitions, and may begin and end with a topic of which it has none. */
    private static final int MOST_TOPICS_OF_A_PAGE = 2002;

    private MetadataGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(MetadataRequestData.class, MetadataResponseData.class, MetadataGuards::metadata);
        guards.add(
                DescribeTopicPartitionsRequestData.class,
                DescribeTopicPartitionsResponseData.class,
                MetadataGuards::describePartitions);
        guards.add(
                DescribeClusterRequestData.class,
                DescribeClusterResponseData.class,
                (request, guarded) -> guarded.amendResponse(response -> response.setClusterAuthorizedOperations(
                        onCluster(response.clusterAuthorizedOperations(), guarded.rights))));
    }

    private static int onCluster(int operations, UserPermissions rights) {
        int permitted = rights.restrict(operations, CLUSTER, UserPermissions.CLUSTER_NAME);
        return rights.seesCluster() || operations == MetadataResponse.AUTHORIZED_OPERATIONS_OMITTED ? permitted : 0;
    }

    private static void metadata(MetadataRequestData request, GuardedRequest<MetadataResponseData> guarded) {
        UserPermissions rights = guarded.rights;
        boolean asksForAll = request.topics() == null
                || (guarded.version() == 0 && request.topics().isEmpty());
        guarded.amendResponse(response -> {
            response.setClusterAuthorizedOperations(onCluster(response.clusterAuthorizedOperations(), rights));
            response.topics()
                    .removeIf(topic -> topic.errorCode() == Errors.NONE.code() && !rights.seesTopic(topic.name()));
            response.topics()
                    .forEach(topic -> topic.setTopicAuthorizedOperations(
                            topic.name() == null
                                    ? MetadataResponse.AUTHORIZED_OPERATIONS_OMITTED
                                    : rights.restrict(topic.topicAuthorizedOperations(), TOPIC, topic.name())));
        });
        if (asksForAll) {
            return;
        }
        request.setTopics(new ArrayList<>(new LinkedHashSet<>(request.topics())));
        // Read once, since the setting may change in between.
        boolean autoCreates = request.allowAutoTopicCreation() && guarded.authorizer.autoCreatesTopics();
        Predicate<MetadataRequestTopic> wouldCreate = topic -> autoCreates
                && topic.name() != null
                && topic.topicId().equals(Uuid.ZERO_UUID)
                && guarded.authorizer.catalog().topic(topic.name()) == null;
        Predicate<MetadataRequestTopic> mayCreate = topic -> TopicGuards.mayCreate(topic.name(), guarded);
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(DESCRIBE, requireNonNullElse(topic.name(), ""), topic.topicId())
                        && (!wouldCreate.test(topic) || mayCreate.test(topic)),
                (response, topic) -> response.topics()
                        .add(new MetadataResponseTopic()
                                .setName(guarded.version() < 12 ? requireNonNullElse(topic.name(), "") : topic.name())
                                .setTopicId(topic.topicId())
                                .setErrorCode(TOPIC_DENIED)));
        // A topic that is deleted from here on must not come back by this request.
        request.setAllowAutoTopicCreation(request.topics().stream().anyMatch(wouldCreate.and(mayCreate)));
        if (guarded.version() == 0 && request.topics().isEmpty()) {
            // In this version the handler takes an empty list to mean every topic.
            guarded.amendResponse(response -> response.topics().removeIf(topic -> topic.errorCode() != TOPIC_DENIED));
        }
    }

    /** A request for all topics is turned into one for those that the client sees, or a cursor could name another. */
    private static void describePartitions(
            DescribeTopicPartitionsRequestData request, GuardedRequest<DescribeTopicPartitionsResponseData> guarded) {
        guarded.amendResponse(response -> response.topics()
                .forEach(topic -> topic.setTopicAuthorizedOperations(
                        guarded.rights.restrict(topic.topicAuthorizedOperations(), TOPIC, topic.name()))));
        String from = request.cursor() == null ? "" : request.cursor().topicName();
        if (request.topics().isEmpty()) {
            request.setTopics(StreamSupport.stream(
                            guarded.authorizer.catalog().namesFrom(from).spliterator(), false)
                    .filter(guarded.rights::seesTopic)
                    .limit(MOST_TOPICS_OF_A_PAGE)
                    .map(name -> new DescribeTopicPartitionsRequestData.TopicRequest().setName(name))
                    .toList());
        } else {
            guarded.removeUnauthorized(
                    request.topics(),
                    topic -> guarded.authorizeTopic(DESCRIBE, topic.name()),
                    (response, topic) -> response.topics()
                            .add(new DescribeTopicPartitionsResponseTopic()
                                    .setName(topic.name())
                                    .setErrorCode(TOPIC_DENIED)));
        }
        request.setTopics(filtered(request.topics(), topic -> topic.name().compareTo(from) >= 0));
        if (request.topics().isEmpty()) {
            guarded.respond(new DescribeTopicPartitionsResponseData());
        } else if (request.topics().stream().noneMatch(topic -> topic.name().equals(from))) {
            request.setCursor(null);
        }
    }
}
