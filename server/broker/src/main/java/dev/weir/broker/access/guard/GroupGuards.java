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
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

import dev.weir.broker.api.CoordinatorAssignment;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** The guards of the APIs about groups' membership. */
final class GroupGuards {
    private GroupGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(JoinGroupRequestData.class, (request, guarded) -> guarded.require(READ, GROUP, request.groupId()));
        guards.add(SyncGroupRequestData.class, SyncGroupResponseData.class, GroupGuards::syncGroup);
        guards.add(HeartbeatRequestData.class, (request, guarded) -> guarded.require(READ, GROUP, request.groupId()));
        guards.add(LeaveGroupRequestData.class, (request, guarded) -> guarded.require(READ, GROUP, request.groupId()));
        guards.add(
                ConsumerGroupHeartbeatRequestData.class,
                ConsumerGroupHeartbeatResponseData.class,
                GroupGuards::consumerGroupHeartbeat);
        guards.add(FindCoordinatorRequestData.class, FindCoordinatorResponseData.class, GroupGuards::findCoordinator);
        guards.add(ListGroupsRequestData.class, ListGroupsResponseData.class, GroupGuards::listGroups);
        guards.add(DescribeGroupsRequestData.class, DescribeGroupsResponseData.class, GroupGuards::describeGroups);
        guards.add(
                ConsumerGroupDescribeRequestData.class,
                ConsumerGroupDescribeResponseData.class,
                GroupGuards::consumerGroupDescribe);
        guards.add(DeleteGroupsRequestData.class, DeleteGroupsResponseData.class, GroupGuards::deleteGroups);
    }

    /** It goes by the subscription, since a refusal that went by the assignment would show which topics exist. */
    private static void syncGroup(SyncGroupRequestData request, GuardedRequest<SyncGroupResponseData> guarded)
            throws DeniedResponses {
        guarded.require(READ, GROUP, request.groupId());
        guarded.amendResponse(response -> {
            if (response instanceof CoordinatorAssignment assigned
                    && !assigned.subscribedTopics().stream().allMatch(guarded.rights::seesTopic)) {
                response.setErrorCode(TOPIC_DENIED).setAssignment(new byte[0]);
            }
        });
    }

    /** A heartbeat names no topics if they have not changed. */
    static void requireMembership(String groupId, @Nullable List<String> topics, GuardedRequest<?> guarded)
            throws DeniedResponses {
        guarded.require(READ, GROUP, groupId);
        for (String topic : requireNonNullElse(topics, List.<String>of())) {
            guarded.require(DESCRIBE, TOPIC, topic);
        }
    }

    /** A pattern may match topics that the member may not see, and it is not told of those. */
    private static void consumerGroupHeartbeat(
            ConsumerGroupHeartbeatRequestData request, GuardedRequest<ConsumerGroupHeartbeatResponseData> guarded)
            throws DeniedResponses {
        requireMembership(request.groupId(), request.subscribedTopicNames(), guarded);
        guarded.amendResponse(response -> {
            if (response.assignment() != null) {
                response.assignment()
                        .setTopicPartitions(filtered(
                                response.assignment().topicPartitions(),
                                topic -> guarded.allowsOnTopic(DESCRIBE, "", topic.topicId())));
            }
        });
    }

    private static void findCoordinator(
            FindCoordinatorRequestData request, GuardedRequest<FindCoordinatorResponseData> guarded)
            throws DeniedResponses {
        ResourceType type =
                request.keyType() == FindCoordinatorRequest.CoordinatorType.TRANSACTION.id() ? TRANSACTIONAL_ID : GROUP;
        if (guarded.version() < FindCoordinatorRequest.MIN_BATCHED_VERSION) {
            guarded.require(DESCRIBE, type, request.key());
        }
        guarded.removeUnauthorized(
                request.coordinatorKeys(),
                key -> guarded.authorize(DESCRIBE, type, key),
                (response, key) -> response.setCoordinators(appended(
                        response.coordinators(),
                        new FindCoordinatorResponseData.Coordinator()
                                .setKey(key)
                                .setErrorCode(DeniedResponses.errorFor(type).code())
                                .setErrorMessage(null)
                                .setNodeId(-1)
                                .setPort(-1))));
    }

    private static void listGroups(ListGroupsRequestData request, GuardedRequest<ListGroupsResponseData> guarded) {
        if (!guarded.rights.seesCluster()) {
            guarded.amendResponse(response -> response.setGroups(
                    filtered(response.groups(), group -> guarded.rights.seesGroup(group.groupId()))));
        }
    }

    private static void describeGroups(
            DescribeGroupsRequestData request, GuardedRequest<DescribeGroupsResponseData> guarded) {
        guarded.amendResponse(response -> response.groups()
                .forEach(group -> group.setAuthorizedOperations(
                        guarded.rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))));
        guarded.removeUnauthorized(
                request.groups(),
                id -> guarded.authorize(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(appended(
                        response.groups(),
                        new DescribeGroupsResponseData.DescribedGroup()
                                .setGroupId(id)
                                .setErrorCode(GROUP_DENIED))));
    }

    private static void consumerGroupDescribe(
            ConsumerGroupDescribeRequestData request, GuardedRequest<ConsumerGroupDescribeResponseData> guarded) {
        UserPermissions rights = guarded.rights;
        guarded.amendResponse(response -> response.setGroups(mapped(
                response.groups(),
                group -> topicsOf(group).allMatch(rights::seesTopic)
                        ? group.setAuthorizedOperations(
                                rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))
                        : describeError(group.groupId(), TOPIC_DENIED)
                                .setErrorMessage("The group reads topics that the client may not describe."))));
        guarded.removeUnauthorized(
                request.groupIds(),
                id -> guarded.authorize(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(appended(response.groups(), describeError(id, GROUP_DENIED))));
    }

    private static Stream<String> topicsOf(ConsumerGroupDescribeResponseData.DescribedGroup group) {
        return group.members().stream()
                .flatMap(member -> Stream.of(member.assignment(), member.targetAssignment()))
                .flatMap(assignment -> assignment.topicPartitions().stream())
                .map(topic -> topic.topicName());
    }

    private static ConsumerGroupDescribeResponseData.DescribedGroup describeError(String id, short error) {
        return new ConsumerGroupDescribeResponseData.DescribedGroup()
                .setGroupId(id)
                .setErrorCode(error);
    }

    private static void deleteGroups(
            DeleteGroupsRequestData request, GuardedRequest<DeleteGroupsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.groupsNames(),
                id -> guarded.authorize(DELETE, GROUP, id),
                (response, id) -> response.results()
                        .add(new DeletableGroupResult().setGroupId(id).setErrorCode(GROUP_DENIED)));
    }
}
