package dev.weir.broker.group.share;

import static org.apache.kafka.common.requests.ShareGroupHeartbeatRequest.JOIN_GROUP_MEMBER_EPOCH;
import static org.apache.kafka.common.requests.ShareGroupHeartbeatRequest.LEAVE_GROUP_MEMBER_EPOCH;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.WireStrings;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** ShareGroupHeartbeat 1. */
record ShareGroupHeartbeatHandler(GroupRouter router, ShareGroupKind kind)
        implements ApiHandler<ShareGroupHeartbeatRequestData> {
    @Override
    public ApiSpec<ShareGroupHeartbeatRequestData> spec() {
        return ApiSpec.of(ApiKeys.SHARE_GROUP_HEARTBEAT, ShareGroupHeartbeatRequestData.class, 1, 1);
    }

    @Override
    public void handle(ShareGroupHeartbeatRequestData request, RequestExchange exchange) {
        Consumer<ApiError> refuse = error -> exchange.reply(ShareHeartbeats.refusal(error));
        RequestOrigin origin = RequestOrigin.of(exchange);
        List<String> names = Stream.concat(
                        Stream.of(request.memberId(), request.rackId(), origin.clientId()),
                        Stream.ofNullable(request.subscribedTopicNames()).flatMap(List::stream))
                .filter(Objects::nonNull)
                .toList();
        String flaw = flawOf(request, names);
        if (flaw != null) {
            refuse.accept(new ApiError(Errors.INVALID_REQUEST, flaw));
            return;
        }
        Function<ShareGroup, GroupResult> heartbeat =
                share -> share.heartbeats.heartbeat(request, origin, exchange::reply);
        long memberBytes = 2000
                + names.stream().mapToLong(name -> 60 + 13L * name.length()).sum();
        router.submitCreating(request.groupId(), error -> refuse.accept(new ApiError(error)), group -> {
            if (request.memberEpoch() != JOIN_GROUP_MEMBER_EPOCH) {
                // A member whose group was deleted after its session ran out gets the error that makes it join again.
                return group.exists()
                        ? ShareGroupKind.onExisting(group, refuse, heartbeat)
                        : GroupResult.respond(refuse, new ApiError(Errors.UNKNOWN_MEMBER_ID));
            }
            return group.budget().admits(StateKind.GROUPS, memberBytes, GrowthPriority.BULK)
                    ? kind.onNewOrExisting(group, refuse, heartbeat)
                    : GroupResult.respond(
                            refuse,
                            new ApiError(
                                    Errors.POLICY_VIOLATION,
                                    "The memory for clients' state has no room for another member. " + StateBudget.CURE
                                            + "."));
        });
    }

    private static @Nullable String flawOf(ShareGroupHeartbeatRequestData request, List<String> names) {
        if (Stream.of(request.groupId(), request.memberId(), request.rackId())
                .anyMatch(id -> id != null && id.isBlank())) {
            return "The group id, the member id and the rack id may not be empty.";
        } else if (!names.stream().allMatch(WireStrings::canEcho)) {
            return "A name in the request is too long.";
        } else if (names.stream().mapToLong(String::length).sum() > GroupMembers.MAX_SUBSCRIPTION_BYTES) {
            return "A subscription may have " + GroupMembers.MAX_SUBSCRIPTION_BYTES + " characters.";
        } else if (request.memberEpoch() < LEAVE_GROUP_MEMBER_EPOCH) {
            return "The member epoch " + request.memberEpoch() + " is invalid.";
        }
        List<String> topics = request.subscribedTopicNames();
        return request.memberEpoch() == JOIN_GROUP_MEMBER_EPOCH && (topics == null || topics.isEmpty())
                ? "A joining member names its topics."
                : null;
    }
}
