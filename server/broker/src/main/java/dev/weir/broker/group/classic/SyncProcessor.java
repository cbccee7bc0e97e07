package dev.weir.broker.group.classic;

import dev.weir.broker.group.store.MemberRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Takes the leader's assignment, stores it, and only then hands each member its share. */
final class SyncProcessor {
    private final ClassicMembership group;
    private final RebalanceController rebalancer;
    private final GroupHost host;
    private GroupGeneration lastAssigned = GroupGeneration.NONE;

    SyncProcessor(ClassicMembership group, RebalanceController rebalancer, GroupHost host) {
        this.group = group;
        this.rebalancer = rebalancer;
        this.host = host;
    }

    void sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        Errors error = check(request);
        if (error != Errors.NONE) {
            reply.accept(ClassicReplies.syncError(error));
            return;
        }
        ClassicMember member = group.roster.get(request.memberId());
        rebalancer.noteSync(member);
        member.parkSync(reply);
        if (group.state == GroupState.STABLE) {
            member.answerSync(ClassicReplies.synced(group, member));
        } else if (group.roster.isLeader(member) && !lastAssigned.equals(group.generation)) {
            assign(request.assignments());
        }
    }

    private Errors check(SyncGroupRequestData request) {
        Errors error = group.check(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return error;
        }
        if (differs(request.protocolType(), group.protocolType)
                || differs(request.protocolName(), group.generation.protocolName())) {
            return Errors.INCONSISTENT_GROUP_PROTOCOL;
        }
        return group.state == GroupState.PREPARING_REBALANCE ? Errors.REBALANCE_IN_PROGRESS : Errors.NONE;
    }

    private static boolean differs(@Nullable String claimed, String actual) {
        return claimed != null && !claimed.equals(actual);
    }

    private void assign(List<SyncGroupRequestAssignment> assignments) {
        Map<String, Bytes> shares = new HashMap<>();
        assignments.forEach(share -> shares.put(share.memberId(), Bytes.wrap(share.assignment())));
        Function<ClassicMember, MemberRecord> assigned =
                member -> member.record().withAssignment(shares.getOrDefault(member.id(), MemberRecord.NO_ASSIGNMENT));
        GroupGeneration generation = group.generation;
        lastAssigned = generation;
        host.store(group.toRecord(host.loop().nowMillis(), assigned), error -> {
            if (!group.isAt(GroupState.COMPLETING_REBALANCE, generation)) {
                return;
            }
            if (error != Errors.NONE) {
                rebalancer.failSyncs(error);
                rebalancer.membersChanged("the assignment could not be stored");
                return;
            }
            group.state = GroupState.STABLE;
            for (ClassicMember member : group.roster.members()) {
                group.roster.update(member, assigned.apply(member));
                member.answerSync(ClassicReplies.synced(group, member));
            }
        });
    }
}
