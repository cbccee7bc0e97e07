package dev.weir.broker.group.classic;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.WireStrings;
import dev.weir.broker.group.GroupKind;
import dev.weir.broker.group.GroupLimits;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupRouter;
import dev.weir.broker.group.RequestOrigin;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** JoinGroup 0-9. The reply waits until the rest of the group has joined, or has run out of time. */
record JoinGroupHandler(GroupRouter router, GroupKind kind, GroupLimits limits)
        implements ApiHandler<JoinGroupRequestData> {

    @Override
    public ApiSpec<JoinGroupRequestData> spec() {
        return ApiSpec.of(ApiKeys.JOIN_GROUP, JoinGroupRequestData.class, 0, 9);
    }

    @Override
    public void handle(JoinGroupRequestData request, RequestExchange exchange) {
        RequestOrigin origin = RequestOrigin.of(exchange);
        Consumer<JoinGroupResponseData> reply = response -> {
            if (origin.version() >= 7 && response.errorCode() != Errors.NONE.code()) {
                response.setProtocolName(null);
            }
            exchange.reply(response);
        };
        Consumer<Errors> refuse = error -> reply.accept(ClassicReplies.joinError(error, request.memberId()));
        if (!limits.allowsSessionTimeout(request.sessionTimeoutMs())) {
            refuse.accept(Errors.INVALID_SESSION_TIMEOUT);
        } else if (!shownToOthers(request, origin).allMatch(WireStrings::canEcho)) {
            refuse.accept(Errors.INVALID_REQUEST);
        } else if (request.protocols().stream()
                        .mapToLong(protocol -> (long) protocol.name().length() + protocol.metadata().length)
                        .sum()
                > GroupMembers.MAX_SUBSCRIPTION_BYTES) {
            refuse.accept(Errors.MESSAGE_TOO_LARGE);
        } else if (request.groupId().isEmpty()) {
            refuse.accept(Errors.INVALID_GROUP_ID);
        } else {
            router.submitCreating(
                    request.groupId(),
                    refuse,
                    group -> group.joinAs(kind, refuse, members -> members.join(request, origin, reply)));
        }
    }

    private static Stream<String> shownToOthers(JoinGroupRequestData request, RequestOrigin origin) {
        return Stream.concat(
                Stream.of(
                        origin.clientId(),
                        request.protocolType(),
                        Objects.requireNonNullElse(request.groupInstanceId(), "")),
                request.protocols().stream().map(JoinGroupRequestData.JoinGroupRequestProtocol::name));
    }
}
