package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DeleteGroupsRequestData;
import org.apache.kafka.common.message.DeleteGroupsResponseData;
import org.apache.kafka.common.message.DeleteGroupsResponseData.DeletableGroupResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DeleteGroups 0-3. Removes a group that has no members, with its offsets. It works on a full disk. */
record DeleteGroupsHandler(GroupRouter router) implements ApiHandler<DeleteGroupsRequestData> {

    @Override
    public ApiSpec<DeleteGroupsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DELETE_GROUPS, DeleteGroupsRequestData.class, 0, 3);
    }

    @Override
    public void handle(DeleteGroupsRequestData request, RequestExchange exchange) {
        DeleteGroupsResponseData response = new DeleteGroupsResponseData();
        KeyedLists.makeRoom(response.results(), request.groupsNames().size());
        ResponseGather.collect(request.groupsNames(), this::delete, results -> {
            response.results().addAll(results);
            exchange.reply(response);
        });
    }

    private void delete(String groupId, Consumer<DeletableGroupResult> reply) {
        Consumer<Errors> finish = error -> reply.accept(new DeletableGroupResult()
                .setGroupId(groupId)
                .setErrorCode(error.code())
                .setErrorMessage(error == Errors.NONE ? null : error.message()));
        router.submit(
                groupId,
                finish,
                group -> group.whenMembershipIsStored(() -> group.exists()
                                && group.members().isEmpty()
                        ? group.members()
                                .delete(finish, () -> group.offsetOperations().removeGroup(finish))
                        : GroupResult.respond(
                                finish, group.exists() ? Errors.NON_EMPTY_GROUP : Errors.GROUP_ID_NOT_FOUND)));
    }
}
