package dev.weir.broker.group.classic;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.group.GroupRouter;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiKeys;

/** SyncGroup 0-5. The reply waits until the leader's assignment is stored. */
record SyncGroupHandler(GroupRouter router) implements ApiHandler<SyncGroupRequestData> {

    @Override
    public ApiSpec<SyncGroupRequestData> spec() {
        return ApiSpec.of(ApiKeys.SYNC_GROUP, SyncGroupRequestData.class, 0, 5);
    }

    @Override
    public void handle(SyncGroupRequestData request, RequestExchange exchange) {
        router.submitNamed(
                request.groupId(),
                error -> exchange.reply(ClassicReplies.syncError(error)),
                group -> group.whenMembershipIsStored(() -> group.members().sync(request, exchange::reply)));
    }
}
