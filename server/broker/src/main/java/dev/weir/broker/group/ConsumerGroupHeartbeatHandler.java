package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.group.consumer.ConsumerGroup;
import dev.weir.broker.group.consumer.ConsumerReplies;
import dev.weir.broker.group.consumer.HeartbeatRequestFields;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** ConsumerGroupHeartbeat 0-1. A classic group becomes a consumer group only while it has no members. */
record ConsumerGroupHeartbeatHandler(GroupRouter router) implements ApiHandler<ConsumerGroupHeartbeatRequestData> {
    private static final ApiError STILL_CLASSIC = new ApiError(
            Errors.GROUP_ID_NOT_FOUND,
            "The group has members that use the classic protocol. Stop them all before any uses group.protocol=consumer.");

    private static final ApiError MEMORY_FULL = new ApiError(
            Errors.POLICY_VIOLATION,
            "The memory for clients' state has no room for another member. " + StateBudget.CURE + ".");

    @Override
    public ApiSpec<ConsumerGroupHeartbeatRequestData> spec() {
        return ApiSpec.of(ApiKeys.CONSUMER_GROUP_HEARTBEAT, ConsumerGroupHeartbeatRequestData.class, 0, 1);
    }

    @Override
    public void handle(ConsumerGroupHeartbeatRequestData request, RequestExchange exchange) {
        HeartbeatRequestFields heartbeat =
                new HeartbeatRequestFields(request, exchange.version(), exchange.clientId(), exchange.clientHost());
        ApiError flaw = heartbeat.check();
        if (flaw.isFailure()) {
            exchange.reply(ConsumerReplies.refusal(flaw));
            return;
        }
        router.withGroupToFill(request.groupId(), error -> exchange.reply(ConsumerReplies.refusal(error)), group -> {
            // Asked first, because a write that is refused takes the group's other heartbeats with it.
            if (heartbeat.joins() && !group.hasMemoryFor(heartbeat.estimatedBytes(), GrowthPriority.BULK)) {
                exchange.reply(ConsumerReplies.refusal(MEMORY_FULL));
            } else if (group.members() instanceof ConsumerGroup
                    || (heartbeat.joins() && group.members().isEmpty())) {
                group.asConsumerGroup().heartbeat(heartbeat, exchange::reply);
            } else if (heartbeat.joins()) {
                exchange.reply(ConsumerReplies.refusal(STILL_CLASSIC));
            } else {
                // The group was dropped after this member's session ran out. This error makes it join again.
                exchange.reply(ConsumerReplies.refusal(Errors.UNKNOWN_MEMBER_ID));
            }
        });
    }
}
