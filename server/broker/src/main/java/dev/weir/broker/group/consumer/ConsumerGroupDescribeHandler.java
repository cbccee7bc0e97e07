package dev.weir.broker.group.consumer;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.LinkedHashSet;
import java.util.List;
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
        List<String> groupIds = List.copyOf(new LinkedHashSet<>(request.groupIds()));
        DescribedGroup[] answers = new DescribedGroup[groupIds.size()];
        ResponseGather gather = new ResponseGather(
                () -> exchange.reply(new ConsumerGroupDescribeResponseData().setGroups(List.of(answers))));
        for (int i = 0; i < answers.length; i++) {
            int position = i;
            gather.addPart();
            Consumer<DescribedGroup> finish = answer -> {
                answers[position] = answer.setGroupId(groupIds.get(position));
                gather.partDone();
            };
            Consumer<Errors> refuse = error -> finish.accept(
                    new DescribedGroup().setErrorCode(error.code()).setErrorMessage(error.message()));
            router.submitNamed(
                    groupIds.get(position),
                    refuse,
                    group -> group.members()
                            .consumerDescribe()
                            .map(answer -> request.includeAuthorizedOperations()
                                    ? answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP)
                                    : answer)
                            .map(answer -> GroupResult.respond(finish, answer))
                            .orElseGet(() -> GroupResult.respond(refuse, Errors.GROUP_ID_NOT_FOUND)));
        }
        gather.seal();
    }
}
