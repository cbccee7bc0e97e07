package dev.weir.broker.group.consumer;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ConsumerGroupDescribeRequestData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ConsumerGroupDescribe 0-1. A classic group is not found, which sends clients on to DescribeGroups. */
record ConsumerGroupDescribeHandler(GroupRouter router) implements ApiHandler<ConsumerGroupDescribeRequestData> {
    @Override
    public ApiSpec<ConsumerGroupDescribeRequestData> spec() {
        return ApiSpec.of(ApiKeys.CONSUMER_GROUP_DESCRIBE, ConsumerGroupDescribeRequestData.class, 0, 1);
    }

    @Override
    public void handle(ConsumerGroupDescribeRequestData request, RequestExchange exchange) {
        ResponseGather.<String, DescribedGroup>collect(
                request.groupIds(),
                (groupId, done) -> describe(groupId, request.includeAuthorizedOperations(), done),
                answers -> exchange.reply(new ConsumerGroupDescribeResponseData().setGroups(answers)));
    }

    private void describe(String groupId, boolean withOperations, Consumer<DescribedGroup> reply) {
        Consumer<Errors> refuse = error -> reply.accept(new DescribedGroup()
                .setGroupId(groupId)
                .setErrorCode(error.code())
                .setErrorMessage(error.message()));
        router.submitNamed(
                groupId,
                refuse,
                group -> group.members()
                        .consumerDescribe()
                        .map(answer ->
                                withOperations ? answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP) : answer)
                        .map(answer -> GroupResult.respond(reply, answer.setGroupId(groupId)))
                        .orElseGet(() -> GroupResult.respond(refuse, Errors.GROUP_ID_NOT_FOUND)));
    }
}
