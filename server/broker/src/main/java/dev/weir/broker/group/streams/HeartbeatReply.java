package dev.weir.broker.group.streams;

import dev.weir.broker.group.MemberRoster;
import dev.weir.nodesettings.StreamsGroupSettings;
import java.util.List;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData.TaskIds;
import org.apache.kafka.common.requests.StreamsGroupHeartbeatResponse.Status;

/** The reply to a member whose step has been stored. */
record HeartbeatReply(
        StreamsHeartbeat request,
        StreamsMember member,
        StreamsMembers roster,
        TaskLayout layout,
        StreamsGroupSettings settings) {
    /** A detail may quote what a client or an operator chose, and must still fit in its field. */
    private static final int MAX_DETAIL_LENGTH = 2000;

    HeartbeatAnswer answer(boolean withTasks, long delayMillis) {
        var response = new StreamsGroupHeartbeatResponseData()
                .setMemberId(member.memberId())
                .setMemberEpoch(member.progress().epoch())
                .setHeartbeatIntervalMs(intervalMillis(delayMillis))
                .setTaskOffsetIntervalMs(settings.taskOffsetIntervalMillis())
                .setAcceptableRecoveryLag(settings.acceptableRecoveryLag());
        if (request.origin().version() == 0) {
            response.setAcceptableRecoveryLagLegacy(
                    (int) Math.min(Integer.MAX_VALUE, settings.acceptableRecoveryLag()));
        }
        if (withTasks) {
            response.setActiveTasks(tasks(false)).setStandbyTasks(tasks(true)).setWarmupTasks(List.of());
        }
        if (roster.group().shutdownBy() != null) {
            add(
                    response,
                    Status.SHUTDOWN_APPLICATION,
                    "The whole application is to shut down, at the request of member "
                            + roster.group().shutdownBy() + ".");
        }
        if (member.isBehind(layout.topology())) {
            // It has not shown that it may see the group's topics, so it is told nothing of them.
            add(
                    response,
                    Status.STALE_TOPOLOGY,
                    "The member has the topology of epoch %d, and the group that of epoch %d."
                            .formatted(
                                    member.profile().topologyEpoch(),
                                    layout.topology().epoch()));
            return new HeartbeatAnswer(response, List.of());
        }
        layout.obstacle().ifPresent(obstacle -> add(response, obstacle.status(), obstacle.detail()));
        if (delayMillis > 0) {
            add(response, Status.ASSIGNMENT_DELAYED, "The group waits for more members before it assigns tasks.");
        }
        List<String> missingTags = settings.rackAwareTags().stream()
                .filter(tag -> !member.profile().tags().containsKey(tag))
                .toList();
        // A client that speaks version 0 fails on this status.
        if (!missingTags.isEmpty() && request.origin().version() > 0) {
            add(
                    response,
                    Status.MISSING_CLIENT_TAGS,
                    "Standby tasks are spread by tags that the member lacks. Set client.tag.<name> for: "
                            + TaskLayout.summaryOf(missingTags) + ".");
        }
        int routesEpoch = roster.routes.epoch(layout);
        if (routesEpoch != request.data().endpointInformationEpoch()) {
            response.setPartitionsByUserEndpoint(QueryRoutes.of(roster.members(), layout));
        }
        return new HeartbeatAnswer(
                response.setEndpointInformationEpoch(routesEpoch), List.copyOf(layout.topicsToCreate()));
    }

    /** A client gives up on missing source topics after two intervals, so an obstacle never shortens them. */
    private int intervalMillis(long delayMillis) {
        int usual = settings.heartbeatIntervalMillis();
        if (layout.obstacle().isPresent()) {
            return usual;
        } else if (delayMillis > 0) {
            return (int) Math.min(usual, delayMillis);
        }
        return member.progress().waitsForOthers(roster.group().epoch())
                ? Math.min(usual, MemberRoster.WAITING_INTERVAL_MILLIS)
                : usual;
    }

    private List<TaskIds> tasks(boolean standby) {
        return TaskLists.of(
                member.progress().assigned(),
                standby,
                layout.topology(),
                (subtopology, partitions) ->
                        new TaskIds().setSubtopologyId(subtopology.id()).setPartitions(partitions));
    }

    private static void add(StreamsGroupHeartbeatResponseData response, Status status, String detail) {
        response.status()
                .add(new StreamsGroupHeartbeatResponseData.Status()
                        .setStatusCode(status.code())
                        .setStatusDetail(detail.substring(0, Math.min(detail.length(), MAX_DETAIL_LENGTH))));
    }
}
