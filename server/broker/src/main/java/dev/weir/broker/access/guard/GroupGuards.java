package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.GROUP_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.each;
import static dev.weir.broker.access.guard.GuardedRequest.only;
import static dev.weir.broker.access.guard.GuardedRequest.plus;
import static java.util.Objects.requireNonNullElse;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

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
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.resource.ResourceType;

/** The guards of the APIs about groups' membership. */
final class GroupGuards {
    private GroupGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(JoinGroupRequestData.class, (request, passage) -> passage.require(READ, GROUP, request.groupId()));
        guards.add(SyncGroupRequestData.class, (request, passage) -> passage.require(READ, GROUP, request.groupId()));
        guards.add(HeartbeatRequestData.class, (request, passage) -> passage.require(READ, GROUP, request.groupId()));
        guards.add(LeaveGroupRequestData.class, (request, passage) -> passage.require(READ, GROUP, request.groupId()));
        guards.add(
                ConsumerGroupHeartbeatRequestData.class,
                ConsumerGroupHeartbeatResponseData.class,
                GroupGuards::heartbeat);
        guards.add(FindCoordinatorRequestData.class, FindCoordinatorResponseData.class, GroupGuards::find);
        guards.add(ListGroupsRequestData.class, ListGroupsResponseData.class, GroupGuards::list);
        guards.add(DescribeGroupsRequestData.class, DescribeGroupsResponseData.class, GroupGuards::describeClassic);
        guards.add(
                ConsumerGroupDescribeRequestData.class, ConsumerGroupDescribeResponseData.class, GroupGuards::describe);
        guards.add(DeleteGroupsRequestData.class, DeleteGroupsResponseData.class, GroupGuards::delete);
    }

    /** A pattern may match topics that the member may not see, and it is not told of those. */
    private static void heartbeat(
            ConsumerGroupHeartbeatRequestData request, GuardedRequest<ConsumerGroupHeartbeatResponseData> passage)
            throws DeniedResponses {
        passage.require(READ, GROUP, request.groupId());
        for (String topic : requireNonNullElse(request.subscribedTopicNames(), List.<String>of())) {
            passage.require(DESCRIBE, TOPIC, topic);
        }
        passage.amend(response -> {
            if (response.assignment() != null) {
                response.assignment()
                        .setTopicPartitions(only(
                                response.assignment().topicPartitions(),
                                topic -> passage.allowsOnTopic(DESCRIBE, "", topic.topicId())));
            }
        });
    }

    private static void find(FindCoordinatorRequestData request, GuardedRequest<FindCoordinatorResponseData> passage)
            throws DeniedResponses {
        ResourceType type =
                request.keyType() == FindCoordinatorRequest.CoordinatorType.TRANSACTION.id() ? TRANSACTIONAL_ID : GROUP;
        if (passage.version() < FindCoordinatorRequest.MIN_BATCHED_VERSION) {
            passage.require(DESCRIBE, type, request.key());
        }
        passage.withhold(
                request.coordinatorKeys(),
                key -> passage.may(DESCRIBE, type, key),
                (response, key) -> response.setCoordinators(plus(
                        response.coordinators(),
                        new FindCoordinatorResponseData.Coordinator()
                                .setKey(key)
                                .setErrorCode(DeniedResponses.errorFor(type).code())
                                .setErrorMessage(null)
                                .setNodeId(-1)
                                .setPort(-1))));
    }

    private static void list(ListGroupsRequestData request, GuardedRequest<ListGroupsResponseData> passage) {
        if (!passage.rights.seesCluster()) {
            passage.amend(response ->
                    response.setGroups(only(response.groups(), group -> passage.rights.seesGroup(group.groupId()))));
        }
    }

    private static void describeClassic(
            DescribeGroupsRequestData request, GuardedRequest<DescribeGroupsResponseData> passage) {
        passage.amend(response -> response.groups()
                .forEach(group -> group.setAuthorizedOperations(
                        passage.rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))));
        passage.withhold(
                request.groups(),
                id -> passage.may(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(plus(
                        response.groups(),
                        new DescribeGroupsResponseData.DescribedGroup()
                                .setGroupId(id)
                                .setErrorCode(GROUP_DENIED))));
    }

    private static void describe(
            ConsumerGroupDescribeRequestData request, GuardedRequest<ConsumerGroupDescribeResponseData> passage) {
        UserPermissions rights = passage.rights;
        passage.amend(response -> response.setGroups(each(
                response.groups(),
                group -> topicsOf(group).allMatch(rights::seesTopic)
                        ? group.setAuthorizedOperations(
                                rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))
                        : undescribed(group.groupId(), TOPIC_DENIED)
                                .setErrorMessage("The group reads topics that the client may not describe."))));
        passage.withhold(
                request.groupIds(),
                id -> passage.may(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(plus(response.groups(), undescribed(id, GROUP_DENIED))));
    }

    private static Stream<String> topicsOf(ConsumerGroupDescribeResponseData.DescribedGroup group) {
        return group.members().stream()
                .flatMap(member -> Stream.of(member.assignment(), member.targetAssignment()))
                .flatMap(assignment -> assignment.topicPartitions().stream())
                .map(topic -> topic.topicName());
    }

    private static ConsumerGroupDescribeResponseData.DescribedGroup undescribed(String id, short error) {
        return new ConsumerGroupDescribeResponseData.DescribedGroup()
                .setGroupId(id)
                .setErrorCode(error);
    }

    private static void delete(DeleteGroupsRequestData request, GuardedRequest<DeleteGroupsResponseData> passage) {
        passage.withhold(
                request.groupsNames(),
                id -> passage.may(DELETE, GROUP, id),
                (response, id) -> response.results()
                        .add(new DeletableGroupResult().setGroupId(id).setErrorCode(GROUP_DENIED)));
    }
}
