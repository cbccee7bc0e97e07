package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.GROUP_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static dev.weir.broker.access.guard.GuardedRequest.filtered;
import static dev.weir.broker.access.guard.GuardedRequest.mapped;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponsePartition;
import org.apache.kafka.common.message.OffsetCommitResponseData.OffsetCommitResponseTopic;
import org.apache.kafka.common.message.OffsetDeleteRequestData;
import org.apache.kafka.common.message.OffsetDeleteResponseData;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponsePartition;
import org.apache.kafka.common.message.OffsetDeleteResponseData.OffsetDeleteResponseTopic;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchRequestData.OffsetFetchRequestGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseGroup;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartition;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponsePartitions;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopic;
import org.apache.kafka.common.message.OffsetFetchResponseData.OffsetFetchResponseTopics;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic;
import org.apache.kafka.common.protocol.Errors;

/** The guards of the APIs about committed offsets, which need a right on the group and one on each topic. */
final class OffsetGuards {
    private static final int FIRST_VERSION_WITH_MANY_GROUPS = 8;

    private OffsetGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(OffsetCommitRequestData.class, OffsetCommitResponseData.class, OffsetGuards::offsetCommit);
        guards.add(TxnOffsetCommitRequestData.class, TxnOffsetCommitResponseData.class, OffsetGuards::txnOffsetCommit);
        guards.add(OffsetDeleteRequestData.class, OffsetDeleteResponseData.class, OffsetGuards::offsetDelete);
        guards.add(OffsetFetchRequestData.class, OffsetFetchResponseData.class, (request, guarded) -> {
            if (guarded.version() < FIRST_VERSION_WITH_MANY_GROUPS) {
                singleGroupOffsetFetch(request, guarded);
            } else {
                offsetFetch(request, guarded);
            }
        });
    }

    private static void offsetCommit(OffsetCommitRequestData request, GuardedRequest<OffsetCommitResponseData> guarded)
            throws DeniedResponses {
        guarded.require(READ, GROUP, request.groupId());
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(READ, topic.name(), topic.topicId()),
                (response, topic) -> response.setTopics(appended(
                        response.topics(),
                        new OffsetCommitResponseTopic()
                                .setName(topic.name())
                                .setTopicId(topic.topicId())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> new OffsetCommitResponsePartition()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void txnOffsetCommit(
            TxnOffsetCommitRequestData request, GuardedRequest<TxnOffsetCommitResponseData> guarded)
            throws DeniedResponses {
        guarded.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
        guarded.require(READ, GROUP, request.groupId());
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(READ, topic.name(), topic.topicId()),
                (response, topic) -> response.setTopics(appended(
                        response.topics(),
                        new TxnOffsetCommitResponseTopic()
                                .setName(topic.name())
                                .setTopicId(topic.topicId())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> new TxnOffsetCommitResponsePartition()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void offsetDelete(OffsetDeleteRequestData request, GuardedRequest<OffsetDeleteResponseData> guarded)
            throws DeniedResponses {
        guarded.require(DELETE, GROUP, request.groupId());
        guarded.removeUnauthorized(
                request.topics(), topic -> guarded.authorizeTopic(READ, topic.name()), (response, topic) -> {
                    var result = new OffsetDeleteResponseTopic().setName(topic.name());
                    topic.partitions()
                            .forEach(partition -> result.partitions()
                                    .add(new OffsetDeleteResponsePartition()
                                            .setPartitionIndex(partition.partitionIndex())
                                            .setErrorCode(TOPIC_DENIED)));
                    response.topics().add(result);
                });
    }

    private static void singleGroupOffsetFetch(
            OffsetFetchRequestData request, GuardedRequest<OffsetFetchResponseData> guarded) throws DeniedResponses {
        guarded.require(DESCRIBE, GROUP, request.groupId());
        if (request.topics() == null) {
            guarded.amendResponse(response ->
                    response.setTopics(filtered(response.topics(), topic -> guarded.rights.seesTopic(topic.name()))));
            return;
        }
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(DESCRIBE, topic.name()),
                (response, topic) -> response.setTopics(appended(
                        response.topics(),
                        new OffsetFetchResponseTopic()
                                .setName(topic.name())
                                .setPartitions(mapped(
                                        topic.partitionIndexes(),
                                        index -> new OffsetFetchResponsePartition()
                                                .setPartitionIndex(index)
                                                .setCommittedOffset(-1)
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    /** Fetching changes nothing, so here the topics are checked in the response alone. */
    private static void offsetFetch(OffsetFetchRequestData request, GuardedRequest<OffsetFetchResponseData> guarded) {
        Set<String> listedInFull = request.groups().stream()
                .filter(group -> group.topics() == null)
                .map(OffsetFetchRequestGroup::groupId)
                .collect(Collectors.toSet());
        Predicate<OffsetFetchResponseTopics> answerable =
                topic -> guarded.allowsOnTopic(DESCRIBE, topic.name(), topic.topicId())
                        || topic.partitions().stream()
                                .allMatch(partition -> partition.errorCode() == Errors.UNKNOWN_TOPIC_ID.code());
        guarded.amendResponse(response -> response.groups()
                .forEach(group -> group.setTopics(
                        listedInFull.contains(group.groupId())
                                ? filtered(group.topics(), answerable)
                                : mapped(
                                        group.topics(),
                                        topic -> answerable.test(topic)
                                                ? topic
                                                : topic.setPartitions(mapped(
                                                        topic.partitions(),
                                                        partition -> new OffsetFetchResponsePartitions()
                                                                .setPartitionIndex(partition.partitionIndex())
                                                                .setCommittedOffset(-1)
                                                                .setErrorCode(TOPIC_DENIED)))))));
        guarded.removeUnauthorized(
                request.groups(),
                group -> guarded.authorize(DESCRIBE, GROUP, group.groupId()),
                (response, group) -> response.setGroups(appended(
                        response.groups(),
                        new OffsetFetchResponseGroup()
                                .setGroupId(group.groupId())
                                .setErrorCode(GROUP_DENIED))));
    }
}
