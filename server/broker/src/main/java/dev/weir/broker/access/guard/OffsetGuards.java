package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.GROUP_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.each;
import static dev.weir.broker.access.guard.GuardedRequest.only;
import static dev.weir.broker.access.guard.GuardedRequest.plus;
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
        guards.add(OffsetCommitRequestData.class, OffsetCommitResponseData.class, OffsetGuards::commit);
        guards.add(
                TxnOffsetCommitRequestData.class, TxnOffsetCommitResponseData.class, OffsetGuards::commitInTransaction);
        guards.add(OffsetDeleteRequestData.class, OffsetDeleteResponseData.class, OffsetGuards::delete);
        guards.add(OffsetFetchRequestData.class, OffsetFetchResponseData.class, (request, passage) -> {
            if (passage.version() < FIRST_VERSION_WITH_MANY_GROUPS) {
                fetchOfOneGroup(request, passage);
            } else {
                fetch(request, passage);
            }
        });
    }

    private static void commit(OffsetCommitRequestData request, GuardedRequest<OffsetCommitResponseData> passage)
            throws DeniedResponses {
        passage.require(READ, GROUP, request.groupId());
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(READ, topic.name(), topic.topicId()),
                (response, topic) -> response.setTopics(plus(
                        response.topics(),
                        new OffsetCommitResponseTopic()
                                .setName(topic.name())
                                .setTopicId(topic.topicId())
                                .setPartitions(each(
                                        topic.partitions(),
                                        partition -> new OffsetCommitResponsePartition()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void commitInTransaction(
            TxnOffsetCommitRequestData request, GuardedRequest<TxnOffsetCommitResponseData> passage)
            throws DeniedResponses {
        passage.require(WRITE, TRANSACTIONAL_ID, request.transactionalId());
        passage.require(READ, GROUP, request.groupId());
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(READ, topic.name(), topic.topicId()),
                (response, topic) -> response.setTopics(plus(
                        response.topics(),
                        new TxnOffsetCommitResponseTopic()
                                .setName(topic.name())
                                .setTopicId(topic.topicId())
                                .setPartitions(each(
                                        topic.partitions(),
                                        partition -> new TxnOffsetCommitResponsePartition()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    private static void delete(OffsetDeleteRequestData request, GuardedRequest<OffsetDeleteResponseData> passage)
            throws DeniedResponses {
        passage.require(DELETE, GROUP, request.groupId());
        passage.withhold(request.topics(), topic -> passage.mayOnTopic(READ, topic.name()), (response, topic) -> {
            var result = new OffsetDeleteResponseTopic().setName(topic.name());
            topic.partitions()
                    .forEach(partition -> result.partitions()
                            .add(new OffsetDeleteResponsePartition()
                                    .setPartitionIndex(partition.partitionIndex())
                                    .setErrorCode(TOPIC_DENIED)));
            response.topics().add(result);
        });
    }

    private static void fetchOfOneGroup(OffsetFetchRequestData request, GuardedRequest<OffsetFetchResponseData> passage)
            throws DeniedResponses {
        passage.require(DESCRIBE, GROUP, request.groupId());
        if (request.topics() == null) {
            passage.amend(response ->
                    response.setTopics(only(response.topics(), topic -> passage.rights.seesTopic(topic.name()))));
            return;
        }
        passage.withhold(
                request.topics(),
                topic -> passage.mayOnTopic(DESCRIBE, topic.name()),
                (response, topic) -> response.setTopics(plus(
                        response.topics(),
                        new OffsetFetchResponseTopic()
                                .setName(topic.name())
                                .setPartitions(each(
                                        topic.partitionIndexes(),
                                        index -> new OffsetFetchResponsePartition()
                                                .setPartitionIndex(index)
                                                .setCommittedOffset(-1)
                                                .setErrorCode(TOPIC_DENIED))))));
    }

    /** Fetching changes nothing, so here the topics are checked in the response alone. */
    private static void fetch(OffsetFetchRequestData request, GuardedRequest<OffsetFetchResponseData> passage) {
        Set<String> listedInFull = request.groups().stream()
                .filter(group -> group.topics() == null)
                .map(OffsetFetchRequestGroup::groupId)
                .collect(Collectors.toSet());
        Predicate<OffsetFetchResponseTopics> answerable =
                topic -> passage.allowsOnTopic(DESCRIBE, topic.name(), topic.topicId())
                        || topic.partitions().stream()
                                .allMatch(partition -> partition.errorCode() == Errors.UNKNOWN_TOPIC_ID.code());
        passage.amend(response -> response.groups()
                .forEach(group -> group.setTopics(
                        listedInFull.contains(group.groupId())
                                ? only(group.topics(), answerable)
                                : each(
                                        group.topics(),
                                        topic -> answerable.test(topic)
                                                ? topic
                                                : topic.setPartitions(each(
                                                        topic.partitions(),
                                                        partition -> new OffsetFetchResponsePartitions()
                                                                .setPartitionIndex(partition.partitionIndex())
                                                                .setCommittedOffset(-1)
                                                                .setErrorCode(TOPIC_DENIED)))))));
        passage.withhold(
                request.groups(),
                group -> passage.may(DESCRIBE, GROUP, group.groupId()),
                (response, group) -> response.setGroups(plus(
                        response.groups(),
                        new OffsetFetchResponseGroup()
                                .setGroupId(group.groupId())
                                .setErrorCode(GROUP_DENIED))));
    }
}
