package dev.weir.broker.group.streams;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.function.Consumer;
import org.apache.kafka.common.message.StreamsGroupDescribeRequestData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData.DescribedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** StreamsGroupDescribe 0-1. A group of another kind is not found. The graph of a topology's processors is never stored. */
record StreamsGroupDescribeHandler(GroupRouter router) implements ApiHandler<StreamsGroupDescribeRequestData> {
    private static final byte GRAPH_NOT_STORED = 1;

    @Override
    public ApiSpec<StreamsGroupDescribeRequestData> spec() {
        return ApiSpec.of(ApiKeys.STREAMS_GROUP_DESCRIBE, StreamsGroupDescribeRequestData.class, 0, 1);
    }

    @Override
    public void handle(StreamsGroupDescribeRequestData request, RequestExchange exchange) {
        ResponseGather.<String, DescribedGroup>collect(
                request.groupIds(),
                (groupId, done) -> describe(groupId, request, done),
                answers -> exchange.reply(new StreamsGroupDescribeResponseData().setGroups(answers)));
    }

    private void describe(String groupId, StreamsGroupDescribeRequestData request, Consumer<DescribedGroup> reply) {
        Consumer<Errors> refuse = error -> reply.accept(new DescribedGroup()
                .setGroupId(groupId)
                .setErrorCode(error.code())
                .setErrorMessage(error.message()));
        router.submitNamed(groupId, refuse, group -> {
            if (!(group.members() instanceof StreamsGroup streams)) {
                return GroupResult.respond(refuse, Errors.GROUP_ID_NOT_FOUND);
            }
            DescribedGroup answer = streams.streamsDescribe().setGroupId(groupId);
            if (request.includeAuthorizedOperations()) {
                answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP);
            }
            if (request.includeTopologyDescription()) {
                answer.setTopologyDescriptionStatus(GRAPH_NOT_STORED);
            }
            return GroupResult.respond(reply, answer);
        });
    }
}
