package dev.weir.broker.group.streams;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.TopicCreator;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.MemberRoster;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.group.streams.StreamsTopology.InternalTopic;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.message.StreamsGroupHeartbeatRequestData;
import org.apache.kafka.common.message.StreamsGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.StreamsGroupHeartbeatResponse.Status;

/** StreamsGroupHeartbeat 0-1. Missing internal topics are created before the reply, which says why if they could not be. */
record StreamsGroupHeartbeatHandler(GroupRouter router, GroupKind kind, TopicCreator creator)
        implements ApiHandler<StreamsGroupHeartbeatRequestData> {
    private static final int MAX_REASON_LENGTH = 1000;
    private static final ApiError MEMORY_FULL = new ApiError(
            Errors.POLICY_VIOLATION,
            "The memory for clients' state has no room for another member. " + StateBudget.CURE + ".");

    /** Clients retry this error, so an application that is started during an upgrade begins when that ends. */
    private static final ApiError NOT_UPGRADED = new ApiError(
            Errors.COORDINATOR_LOAD_IN_PROGRESS,
            "Streams groups can be used once every node has been seen running this release. See weir cluster status.");

    @Override
    public ApiSpec<StreamsGroupHeartbeatRequestData> spec() {
        return ApiSpec.of(ApiKeys.STREAMS_GROUP_HEARTBEAT, StreamsGroupHeartbeatRequestData.class, 0, 1);
    }

    @Override
    public void handle(StreamsGroupHeartbeatRequestData request, RequestExchange exchange) {
        StreamsHeartbeat heartbeat = new StreamsHeartbeat(request, RequestOrigin.of(exchange));
        Consumer<HeartbeatAnswer> reply = answer -> {
            if (answer.topicsToCreate().isEmpty()) {
                exchange.reply(answer.response());
            } else {
                exchange.loop().execute(() -> createTopics(answer, exchange));
            }
        };
        ApiError flaw = heartbeat.validate();
        if (flaw.isFailure()) {
            reply.accept(HeartbeatAnswer.refusal(flaw));
            return;
        }
        Consumer<Errors> refuse = error -> reply.accept(HeartbeatAnswer.refusal(new ApiError(error)));
        Function<GroupMembers, GroupResult> operation = members -> members instanceof StreamsGroup streams
                ? streams.streamsHeartbeat(heartbeat, reply)
                : GroupResult.respond(reply, HeartbeatAnswer.refusal(refusalBy(members, heartbeat)));
        if (!heartbeat.joins()) {
            router.submit(request.groupId(), refuse, group -> operation.apply(group.members()));
            return;
        }
        long bytes = heartbeat.estimatedBytes();
        router.submitCreating(request.groupId(), refuse, group -> {
            if (!(group.members() instanceof StreamsGroup) && !group.peersAreUpgraded()) {
                return GroupResult.respond(reply, HeartbeatAnswer.refusal(NOT_UPGRADED));
            }
            // A newcomer must leave room for others, which the table's own check does not ask of it.
            return group.budget().admits(StateKind.GROUPS, bytes, GrowthPriority.BULK)
                    ? group.joinAs(kind, refuse, operation)
                    : GroupResult.respond(reply, HeartbeatAnswer.refusal(MEMORY_FULL));
        });
    }

    /** A member whose group was dropped after its session ran out gets the error that makes it join again. */
    private static ApiError refusalBy(GroupMembers members, StreamsHeartbeat heartbeat) {
        return heartbeat.joins()
                ? new ApiError(
                        Errors.GROUP_ID_NOT_FOUND,
                        "The application id is in use by a %s group. Stop all its members before any uses group.protocol=streams."
                                .formatted(members.groupType()))
                : new ApiError(Errors.UNKNOWN_MEMBER_ID);
    }

    private void createTopics(HeartbeatAnswer answer, RequestExchange exchange) {
        StreamsGroupHeartbeatResponseData response = answer.response();
        List<String> denied = answer.topicsToCreate().stream()
                .map(InternalTopic::name)
                .filter(exchange.permittedTopics().negate())
                .toList();
        if (!denied.isEmpty()) {
            exchange.reply(explained(response, "The client lacks CREATE on " + TaskLayout.summaryOf(denied) + "."));
            return;
        }
        var request = new CreateTopicsRequestData();
        KeyedLists.makeRoom(request.topics(), answer.topicsToCreate().size());
        answer.topicsToCreate().forEach(topic -> request.topics().add(creatable(topic)));
        creator.create(
                request,
                created -> exchange.reply(created.topics().stream()
                        .filter(topic -> topic.errorCode() != Errors.NONE.code()
                                && topic.errorCode() != Errors.TOPIC_ALREADY_EXISTS.code())
                        .findFirst()
                        .map(topic -> explained(
                                response,
                                topic.name() + " could not be created: "
                                        + new ApiError(topic.errorCode(), topic.errorMessage()).messageWithFallback()))
                        .orElseGet(() -> response.setHeartbeatIntervalMs(
                                Math.min(response.heartbeatIntervalMs(), MemberRoster.WAITING_INTERVAL_MILLIS)))));
    }

    private static CreatableTopic creatable(InternalTopic topic) {
        CreatableTopic creatable = new CreatableTopic()
                .setName(topic.name())
                .setNumPartitions(topic.partitions())
                .setReplicationFactor(topic.replicationFactor() == 0 ? -1 : topic.replicationFactor());
        topic.settings()
                .forEach((name, value) -> creatable
                        .configs()
                        .add(new CreatableTopicConfig().setName(name).setValue(value)));
        return creatable;
    }

    private static StreamsGroupHeartbeatResponseData explained(
            StreamsGroupHeartbeatResponseData response, String reason) {
        response.status().stream()
                .filter(status -> status.statusCode() == Status.MISSING_INTERNAL_TOPICS.code())
                .forEach(status -> status.setStatusDetail(status.statusDetail() + " "
                        + reason.substring(0, Math.min(reason.length(), MAX_REASON_LENGTH))));
        return response;
    }
}
