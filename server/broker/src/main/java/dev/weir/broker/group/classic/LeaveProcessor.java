package dev.weir.broker.group.classic;

import dev.weir.broker.group.GroupResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.protocol.Errors;

/** Removes members that ask to go, or that an operator names by instance id. One request causes one rebalance. */
record LeaveProcessor(ClassicMembership group, RebalanceController rebalancer) {

    GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        LeaveGroupResponseData response = new LeaveGroupResponseData();
        List<String> removed = new ArrayList<>();
        for (MemberIdentity leaver : leavers) {
            Errors error = group.removePendingMember(leaver.memberId()) ? Errors.NONE : remove(leaver, removed);
            response.members()
                    .add(new MemberResponse()
                            .setMemberId(leaver.memberId())
                            .setGroupInstanceId(leaver.groupInstanceId())
                            .setErrorCode(error.code()));
        }
        GroupResult result = removed.isEmpty()
                ? rebalancer.maybeCompleteJoin()
                : rebalancer.rebalance(String.join(", ", removed) + " left");
        return result.andThen(error -> reply.accept(response.setErrorCode(error.code())));
    }

    private Errors remove(MemberIdentity leaver, List<String> removed) {
        ClassicMember holder = group.roster.staticMember(leaver.groupInstanceId());
        String memberId = holder != null && leaver.memberId().isEmpty() ? holder.id() : leaver.memberId();
        Errors error = group.roster.validateMember(memberId, leaver.groupInstanceId());
        if (error == Errors.NONE) {
            group.roster.remove(group.roster.get(memberId), Errors.UNKNOWN_MEMBER_ID);
            removed.add(memberId);
        }
        return error;
    }
}
