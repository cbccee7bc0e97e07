package dev.weir.broker.group.share;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ShareGroupDescribeRequestData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData;
import org.apache.kafka.common.message.ShareGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.ApiError;

/** ShareGroupDescribe 1. */
record ShareGroupDescribeHandler(GroupRouter router) implements ApiHandler<ShareGroupDescribeRequestData> {
    @Override
    public ApiSpec<ShareGroupDescribeRequestData> spec() {
        return ApiSpec.of(ApiKeys.SHARE_GROUP_DESCRIBE, ShareGroupDescribeRequestData.class, 1, 1);
    }

    @Override
    public void handle(ShareGroupDescribeRequestData request, RequestExchange exchange) {
        ResponseGather.<String, DescribedGroup>collect(
                request.groupIds(),
                (groupId, done) -> describe(groupId, request.includeAuthorizedOperations(), done),
                answers -> exchange.reply(new ShareGroupDescribeResponseData().setGroups(answers)));
    }

    private void describe(String groupId, boolean withOperations, Consumer<DescribedGroup> reply) {
        Consumer<ApiError> refuse = error -> reply.accept(new DescribedGroup()
                .setGroupId(groupId)
                .setErrorCode(error.error().code())
                .setErrorMessage(error.messageWithFallback()));
        router.submitNamed(
                groupId,
                error -> refuse.accept(new ApiError(error)),
                group -> ShareGroupKind.onExisting(group, refuse, share -> {
                    DescribedGroup answer = share.shareDescribe();
                    return GroupResult.respond(
                            reply,
                            withOperations ? answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP) : answer);
                }));
    }
}
