package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.GROUP_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.TOPIC_DENIED;
import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static dev.weir.broker.access.guard.GuardedRequest.filtered;
import static dev.weir.broker.access.guard.GuardedRequest.mapped;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;

/** The guards of the APIs of Streams groups. */
final class StreamsGuards {
    private StreamsGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(
                StreamsGroupHeartbeatRequestData.class,
                StreamsGroupHeartbeatResponseData.class,
                StreamsGuards::heartbeat);
        guards.add(
                StreamsGroupDescribeRequestData.class, StreamsGroupDescribeResponseData.class, StreamsGuards::describe);
    }

    /** Only a join names topics, so a later reply is filtered. */
    private static void heartbeat(
            StreamsGroupHeartbeatRequestData request, GuardedRequest<StreamsGroupHeartbeatResponseData> guarded)
            throws DeniedResponses {
        guarded.require(READ, GROUP, request.groupId());
        for (String topic : topicsOf(request).toList()) {
            guarded.require(DESCRIBE, TOPIC, topic);
        }
        guarded.limitTopics(topic -> TopicGuards.mayCreate(topic, guarded));
        guarded.amendResponse(response -> Stream.ofNullable(response.partitionsByUserEndpoint())
                .flatMap(List::stream)
                .forEach(route -> route.setActivePartitions(
                                filtered(route.activePartitions(), topic -> guarded.rights.seesTopic(topic.topic())))
                        .setStandbyPartitions(filtered(
                                route.standbyPartitions(), topic -> guarded.rights.seesTopic(topic.topic())))));
    }

    private static Stream<String> topicsOf(StreamsGroupHeartbeatRequestData request) {
        return Stream.ofNullable(request.topology())
                .flatMap(topology -> topology.subtopologies().stream())
                .flatMap(subtopology -> Stream.of(
                        subtopology.sourceTopics(),
                        subtopology.repartitionSinkTopics(),
                        mapped(subtopology.repartitionSourceTopics(), topic -> topic.name()),
                        mapped(subtopology.stateChangelogTopics(), topic -> topic.name())))
                .flatMap(List::stream);
    }

    private static void describe(
            StreamsGroupDescribeRequestData request, GuardedRequest<StreamsGroupDescribeResponseData> guarded) {
        UserPermissions rights = guarded.rights;
        guarded.amendResponse(response -> response.setGroups(mapped(
                response.groups(),
                group -> topicsOf(group).allMatch(rights::seesTopic)
                        ? group.setAuthorizedOperations(
                                rights.restrict(group.authorizedOperations(), GROUP, group.groupId()))
                        : new DescribedGroup()
                                .setGroupId(group.groupId())
                                .setErrorCode(TOPIC_DENIED)
                                .setErrorMessage("The group uses topics that the client may not describe."))));
        guarded.removeUnauthorized(
                request.groupIds(),
                id -> guarded.authorize(DESCRIBE, GROUP, id),
                (response, id) -> response.setGroups(appended(
                        response.groups(), new DescribedGroup().setGroupId(id).setErrorCode(GROUP_DENIED))));
    }

    private static Stream<String> topicsOf(DescribedGroup group) {
        return Stream.ofNullable(group.topology())
                .flatMap(topology -> topology.subtopologies().stream())
                .flatMap(subtopology -> Stream.of(
                        subtopology.sourceTopics(),
                        subtopology.repartitionSinkTopics(),
                        mapped(subtopology.repartitionSourceTopics(), topic -> topic.name()),
                        mapped(subtopology.stateChangelogTopics(), topic -> topic.name())))
                .flatMap(List::stream);
    }
}
