package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.GROUP_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static dev.weir.broker.access.guard.GuardedRequest.filtered;
import static dev.weir.broker.access.guard.GuardedRequest.mapped;
import static java.util.Objects.requireNonNullElse;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.resource.ResourceType.GROUP;

import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.AlterShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.AlterShareGroupOffsetsResponseData.AlterShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DeleteShareGroupOffsetsResponseData.DeleteShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsRequestData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseGroup;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponsePartition;
import org.apache.kafka.common.message.DescribeShareGroupOffsetsResponseData.DescribeShareGroupOffsetsResponseTopic;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.jspecify.annotations.Nullable;

/** The guards of the APIs of share groups. */
final class ShareGuards {
    private ShareGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(ShareFetchRequestData.class, (request, guarded) -> session(request.groupId(), guarded));
        guards.add(ShareAcknowledgeRequestData.class, (request, guarded) -> session(request.groupId(), guarded));
        guards.add(ShareGroupHeartbeatRequestData.class, ShareGroupHeartbeatResponseData.class, ShareGuards::heartbeat);
        guards.add(ShareGroupDescribeRequestData.class, ShareGroupDescribeResponseData.class, ShareGuards::describe);
        guards.add(
                DescribeShareGroupOffsetsRequestData.class,
                DescribeShareGroupOffsetsResponseData.class,
                ShareGuards::describeOffsets);
        guards.add(
                AlterShareGroupOffsetsRequestData.class,
                AlterShareGroupOffsetsResponseData.class,
                ShareGuards::alterOffsets);
        guards.add(
                DeleteShareGroupOffsetsRequestData.class,
                DeleteShareGroupOffsetsResponseData.class,
                ShareGuards::deleteOffsets);
    }

    private static void session(@Nullable String groupId, GuardedRequest<ApiMessage> guarded) throws DeniedResponses {
        guarded.require(READ, GROUP, requireNonNullElse(groupId, ""));
        guarded.limitTopics(topic -> guarded.authorizeTopic(READ, topic));
    }

    /** A heartbeat that names no topics may still be answered with those of the member whose id it gives. */
    private static void heartbeat(
            ShareGroupHeartbeatRequestData request, GuardedRequest<ShareGroupHeartbeatResponseData> guarded)
            throws DeniedResponses {
        GroupGuards.requireMembership(request.groupId(), request.subscribedTopicNames(), guarded);
        guarded.amendResponse(response -> {
            if (response.assignment() != null) {
                response.assignment()
                        .setTopicPartitions(filtered(
                                response.assignment().topicPartitions(),
                                topic -> guarded.allowsOnTopic(DESCRIBE, "", topic.topicId())));
            }
        });
    }

    private static void describe(
            ShareGroupDescribeRequestData request, GuardedRequest<ShareGroupDescribeResponseData> guarded) {
        UserPermissions rights = guarded.rights;
        guarded.amendResponse(response -> response.setGroups(mapped(
                response.groups(),
                group -> group.members().stream()
                                .flatMap(member -> member.subscribedTopicNames().stream())
                                .allMatch(rights::seesTopic)
                        ? group.setAuthorizedOperations(
                                rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))
                        : new DescribedGroup()
                                .setGroupId(group.groupId())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("The group reads topics that the client may not describe."))));
        guarded.removeUnauthorized(
                request.groupIds(),
                id -> guarded.authorize(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(appended(
                        response.groups(), new DescribedGroup().setGroupId(id).setErrorCode(GROUP_DENIED))));
    }

    /** A topic that was named is refused. One that came with all of a group's topics is left out. */
    private static void describeOffsets(
            DescribeShareGroupOffsetsRequestData request,
            GuardedRequest<DescribeShareGroupOffsetsResponseData> guarded) {
        Set<String> askedForAll = request.groups().stream()
                .filter(group -> group.topics() == null)
                .map(group -> group.groupId())
                .collect(Collectors.toSet());
        guarded.amendResponse(response -> response.groups()
                .forEach(group -> group.setTopics(
                        askedForAll.contains(group.groupId())
                                ? filtered(group.topics(), topic -> guarded.rights.seesTopic(topic.topicName()))
                                : mapped(
                                        group.topics(),
                                        topic ->
                                                guarded.rights.seesTopic(topic.topicName()) ? topic : denied(topic)))));
        guarded.removeUnauthorized(
                request.groups(),
                group -> guarded.authorize(DESCRIBE, GROUP, group.groupId()),
                (response, group) -> response.setGroups(appended(
                        response.groups(),
                        new DescribeShareGroupOffsetsResponseGroup()
                                .setGroupId(group.groupId())
                                .setErrorCode(GROUP_DENIED))));
    }

    private static DescribeShareGroupOffsetsResponseTopic denied(DescribeShareGroupOffsetsResponseTopic topic) {
        return new DescribeShareGroupOffsetsResponseTopic()
                .setTopicName(topic.topicName())
                .setPartitions(mapped(
                        topic.partitions(),
                        partition -> new DescribeShareGroupOffsetsResponsePartition()
                                .setPartitionIndex(partition.partitionIndex())
                                .setStartOffset(-1)
                                .setErrorCode(TOPIC_DENIED)));
    }

    private static void alterOffsets(
            AlterShareGroupOffsetsRequestData request, GuardedRequest<AlterShareGroupOffsetsResponseData> guarded)
            throws DeniedResponses {
        guarded.require(READ, GROUP, request.groupId());
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(READ, topic.topicName()),
                (response, topic) -> response.responses()
                        .add(new AlterShareGroupOffsetsResponseTopic()
                                .setTopicName(topic.topicName())
                                .setPartitions(mapped(
                                        topic.partitions(),
                                        partition -> new AlterShareGroupOffsetsResponsePartition()
                                                .setPartitionIndex(partition.partitionIndex())
                                                .setErrorCode(TOPIC_DENIED)))));
    }

    private static void deleteOffsets(
            DeleteShareGroupOffsetsRequestData request, GuardedRequest<DeleteShareGroupOffsetsResponseData> guarded)
            throws DeniedResponses {
        guarded.require(DELETE, GROUP, request.groupId());
        guarded.removeUnauthorized(
                request.topics(),
                topic -> guarded.authorizeTopic(READ, topic.topicName()),
                (response, topic) -> response.setResponses(appended(
                        response.responses(),
                        new DeleteShareGroupOffsetsResponseTopic()
                                .setTopicName(topic.topicName())
                                .setErrorCode(TOPIC_DENIED))));
    }
}
