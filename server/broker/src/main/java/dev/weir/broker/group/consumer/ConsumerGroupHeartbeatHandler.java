package dev.weir.broker.group.consumer;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** ConsumerGroupHeartbeat 0-1. A classic group of consumers becomes a consumer group when one joins it. */
record ConsumerGroupHeartbeatHandler(GroupRouter router, GroupKind kind)
        implements ApiHandler<ConsumerGroupHeartbeatRequestData> {
    private static final ApiError MEMORY_FULL = new ApiError(
            Errors.POLICY_VIOLATION,
            "The memory for clients' state has no room for another member. " + StateBudget.CURE + ".");

    @Override
    public ApiSpec<ConsumerGroupHeartbeatRequestData> spec() {
        return ApiSpec.of(ApiKeys.CONSUMER_GROUP_HEARTBEAT, ConsumerGroupHeartbeatRequestData.class, 0, 1);
    }

    @Override
    public void handle(ConsumerGroupHeartbeatRequestData request, RequestExchange exchange) {
        RequestOrigin origin = RequestOrigin.of(exchange);
        HeartbeatRequestFields heartbeat = new HeartbeatRequestFields(request, origin);
        ApiError flaw = heartbeat.validate();
        if (flaw.isFailure()) {
            exchange.reply(ConsumerReplies.refusal(flaw));
            return;
        }
        Consumer<Errors> refuse = error -> exchange.reply(ConsumerReplies.refusal(error));
        Function<GroupMembers, GroupResult> operation =
                members -> members.consumerHeartbeat(request, origin, exchange::reply);
        router.submitCreating(request.groupId(), refuse, group -> {
            if (!heartbeat.joins()) {
                return operation.apply(group.members());
            }
            // A newcomer must leave room for others, which the table's own check does not ask of it.
            return group.budget().admits(StateKind.GROUPS, heartbeat.estimatedBytes(), GrowthPriority.BULK)
                    ? group.joinAs(kind, refuse, operation)
                    : GroupResult.respond(exchange::reply, ConsumerReplies.refusal(MEMORY_FULL));
        });
    }
}
