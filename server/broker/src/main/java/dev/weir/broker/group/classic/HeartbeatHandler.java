package dev.weir.broker.group.classic;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.function.Consumer;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** Heartbeat 0-4. It writes nothing and sets no alarm. */
record HeartbeatHandler(GroupRouter router) implements ApiHandler<HeartbeatRequestData> {

    @Override
    public ApiSpec<HeartbeatRequestData> spec() {
        return ApiSpec.of(ApiKeys.HEARTBEAT, HeartbeatRequestData.class, 0, 4);
    }

    @Override
    public void handle(HeartbeatRequestData request, RequestExchange exchange) {
        Consumer<Errors> reply = error -> exchange.reply(new HeartbeatResponseData().setErrorCode(error.code()));
        router.submitNamed(
                request.groupId(),
                reply,
                group -> GroupResult.respond(reply, group.members().heartbeat(request)));
    }
}
