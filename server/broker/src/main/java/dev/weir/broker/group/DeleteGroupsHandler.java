package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import java.util.LinkedHashSet;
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
        ResponseGather gather = new ResponseGather(() -> exchange.reply(response));
        for (String groupId : new LinkedHashSet<>(request.groupsNames())) {
            DeletableGroupResult result = new DeletableGroupResult().setGroupId(groupId);
            response.results().add(result);
            gather.addPart();
            Consumer<Errors> finish = error -> {
                result.setErrorCode(error.code()).setErrorMessage(error == Errors.NONE ? null : error.message());
                gather.partDone();
            };
            router.submit(groupId, finish, group -> group.whenMembershipIsStored(() -> delete(group, finish)));
        }
        gather.seal();
    }

    private static GroupResult delete(Group group, Consumer<Errors> finish) {
        if (!group.exists()) {
            return GroupResult.respond(finish, Errors.GROUP_ID_NOT_FOUND);
        }
        return group.members().isEmpty()
                ? group.offsetOperations().removeGroup(finish)
                : GroupResult.respond(finish, Errors.NON_EMPTY_GROUP);
    }
}
