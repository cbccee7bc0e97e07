package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.group.classic.ClassicGroup;
import dev.weir.broker.group.classic.ClassicReplies;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** SyncGroup 0-5. The reply waits until the leader's assignment is stored. */
record SyncGroupHandler(GroupRouter router) implements ApiHandler<SyncGroupRequestData> {

    @Override
    public ApiSpec<SyncGroupRequestData> spec() {
        return ApiSpec.of(ApiKeys.SYNC_GROUP, SyncGroupRequestData.class, 0, 5);
    }

    @Override
    public void handle(SyncGroupRequestData request, RequestExchange exchange) {
        router.withNamedGroup(request.groupId(), error -> exchange.reply(ClassicReplies.syncError(error)), group -> {
            if (group.members() instanceof ClassicGroup classic) {
                classic.sync(request, exchange::reply);
            } else {
                exchange.reply(ClassicReplies.syncError(Errors.UNKNOWN_MEMBER_ID));
            }
        });
    }
}
