package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import java.util.List;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** LeaveGroup 0-5. From version 3 a request names many members, and each has its own error. */
record LeaveGroupHandler(GroupRouter router) implements ApiHandler<LeaveGroupRequestData> {

    @Override
    public ApiSpec<LeaveGroupRequestData> spec() {
        return ApiSpec.of(ApiKeys.LEAVE_GROUP, LeaveGroupRequestData.class, 0, 5);
    }

    @Override
    public void handle(LeaveGroupRequestData request, RequestExchange exchange) {
        boolean batched = exchange.version() >= 3;
        List<MemberIdentity> leavers =
                batched ? request.members() : List.of(new MemberIdentity().setMemberId(request.memberId()));
        router.submitNamed(
                request.groupId(),
                error -> exchange.reply(new LeaveGroupResponseData().setErrorCode(error.code())),
                group -> group.whenMembershipIsStored(() -> group.members()
                        .leave(leavers, response -> exchange.reply(batched ? response : unbatched(response)))));
    }

    private static LeaveGroupResponseData unbatched(LeaveGroupResponseData response) {
        short memberError = response.members().get(0).errorCode();
        return new LeaveGroupResponseData()
                .setErrorCode(memberError == Errors.NONE.code() ? response.errorCode() : memberError);
    }
}
