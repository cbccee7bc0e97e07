package dev.weir.broker.group.classic;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.GroupResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Takes the leader's assignment, stores it, and only then hands each member its share. */
record SyncProcessor(ClassicMembership group, RebalanceController rebalancer) {

    GroupResult sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        Errors error = check(request);
        if (error != Errors.NONE) {
            return GroupResult.respond(reply, ClassicReplies.syncError(error));
        }
        ClassicMember member = group.roster.get(request.memberId());
        rebalancer.noteSync(member);
        member.parkSync(reply);
        if (group.state == GroupState.STABLE) {
            member.answerSync(ClassicReplies.synced(group, member));
        } else if (group.roster.isLeader(member)) {
            return assign(request.assignments());
        }
        return GroupResult.NONE;
    }

    private Errors check(SyncGroupRequestData request) {
        Errors error = group.validateMember(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return error;
        }
        // This comes first, since a member that joined while this was a consumer group may have been told another
        // protocol.
        if (group.state == GroupState.PREPARING_REBALANCE) {
            return Errors.REBALANCE_IN_PROGRESS;
        }
        return differs(request.protocolType(), group.protocolType)
                        || differs(request.protocolName(), group.generation.protocolName())
                ? Errors.INCONSISTENT_GROUP_PROTOCOL
                : Errors.NONE;
    }

    private static boolean differs(@Nullable String claimed, String actual) {
        return claimed != null && !claimed.equals(actual);
    }

    private GroupResult assign(List<SyncGroupRequestAssignment> assignments) {
        Map<String, Bytes> shares = new HashMap<>();
        assignments.forEach(share -> shares.put(share.memberId(), Bytes.wrap(share.assignment())));
        List<ClassicMemberRecord> assigned = group.roster.records().stream()
                .map(member -> member.withAssignment(
                        shares.getOrDefault(member.memberId(), ClassicMemberRecord.NO_ASSIGNMENT)))
                .toList();
        return group.write(group.roster.leaderId(), assigned, error -> {
            if (error == Errors.NONE) {
                group.roster.members().forEach(member -> member.answerSync(ClassicReplies.synced(group, member)));
            } else {
                rebalancer.prepareRebalance("the assignment could not be stored", error);
            }
        });
    }
}
