package dev.weir.broker.group.classic;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeGroupsRequestData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeGroups 0-6. A group that is unknown, or not classic, is "Dead", and from version 6 also an error. */
record DescribeGroupsHandler(GroupRouter router) implements ApiHandler<DescribeGroupsRequestData> {

    @Override
    public ApiSpec<DescribeGroupsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_GROUPS, DescribeGroupsRequestData.class, 0, 6);
    }

    @Override
    public void handle(DescribeGroupsRequestData request, RequestExchange exchange) {
        ResponseGather.<String, DescribedGroup>collect(
                request.groups(),
                (groupId, done) -> describe(groupId, exchange.version(), answer -> {
                    if (request.includeAuthorizedOperations() && answer.errorCode() == Errors.NONE.code()) {
                        answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP);
                    }
                    done.accept(answer.setGroupId(groupId));
                }),
                answers -> exchange.reply(new DescribeGroupsResponseData().setGroups(answers)));
    }

    private void describe(String groupId, short version, Consumer<DescribedGroup> reply) {
        router.submit(groupId, error -> reply.accept(new DescribedGroup().setErrorCode(error.code())), group -> {
            Optional<DescribedGroup> found = group.exists() ? group.members().describe() : Optional.empty();
            return GroupResult.respond(reply, found.orElseGet(() -> unknown(version)));
        });
    }

    private static DescribedGroup unknown(short version) {
        DescribedGroup dead = new DescribedGroup().setGroupState("Dead");
        return version < 6
                ? dead
                : dead.setErrorCode(Errors.GROUP_ID_NOT_FOUND.code()).setErrorMessage("The group does not exist.");
    }
}
