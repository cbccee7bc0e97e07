package dev.weir.broker.group.classic;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.GroupRouter;
import java.util.List;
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
        short version = exchange.version();
        // Repeats would let a small request ask for a response of any size.
        List<String> groupIds = request.groups().stream().distinct().toList();
        DescribedGroup[] answers = new DescribedGroup[groupIds.size()];
        ResponseGather gather =
                new ResponseGather(() -> exchange.reply(new DescribeGroupsResponseData().setGroups(List.of(answers))));
        for (int i = 0; i < answers.length; i++) {
            int position = i;
            String groupId = groupIds.get(position);
            gather.addPart();
            Consumer<DescribedGroup> finish = answer -> {
                if (request.includeAuthorizedOperations() && answer.errorCode() == Errors.NONE.code()) {
                    answer.setAuthorizedOperations(AuthorizedOperations.ON_GROUP);
                }
                answers[position] = answer.setGroupId(groupId);
                gather.partDone();
            };
            router.submit(
                    groupId,
                    error -> finish.accept(new DescribedGroup().setErrorCode(error.code())),
                    group -> GroupResult.respond(
                            finish,
                            group.members()
                                    .describe()
                                    .filter(unused -> group.exists())
                                    .orElseGet(() -> unknown(version))));
        }
        gather.seal();
    }

    private static DescribedGroup unknown(short version) {
        DescribedGroup dead = new DescribedGroup().setGroupState("Dead");
        return version < 6
                ? dead
                : dead.setErrorCode(Errors.GROUP_ID_NOT_FOUND.code()).setErrorMessage("The group does not exist.");
    }
}
