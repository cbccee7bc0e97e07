package dev.weir.broker.group.classic;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.JoinRequest;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Decides what a JoinGroup request means: a newcomer, a static member that restarted, or a member that returns. */
record JoinProcessor(ClassicMembership group, ClassicMembers roster, RebalanceController rebalancer, Group host) {

    GroupResult join(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.data().memberId();
        String instanceId = request.data().groupInstanceId();
        if (!supportsProtocols(request.data())) {
            return GroupResult.respond(reply, ClassicReplies.joinError(Errors.INCONSISTENT_GROUP_PROTOCOL, memberId));
        } else if (!fitsMemory(request)) {
            return GroupResult.respond(reply, ClassicReplies.joinError(Errors.POLICY_VIOLATION, memberId));
        } else if (memberId.isEmpty()) {
            return joinWithoutId(request, reply);
        } else if (instanceId == null && group.removePendingMember(memberId)) {
            return addMember(request, memberId, reply);
        }
        Errors error = roster.validateMember(memberId, instanceId);
        return error == Errors.NONE
                ? rejoin(roster.get(memberId), request, reply)
                : GroupResult.respond(reply, ClassicReplies.joinError(error, memberId));
    }

    private boolean supportsProtocols(JoinGroupRequestData request) {
        boolean typeFits = roster.isEmpty()
                ? !request.protocolType().isEmpty()
                : request.protocolType().equals(group.protocolType);
        return typeFits && request.protocols().stream().anyMatch(protocol -> roster.allSupport(protocol.name()));
    }

    /** A member that says no more than before always fits, so a full node's groups still rebalance. */
    private boolean fitsMemory(JoinRequest request) {
        ClassicMember holder = roster.staticMember(request.data().groupInstanceId());
        ClassicMember known =
                holder != null ? holder : roster.find(request.data().memberId());
        if (known == null) {
            long bytes =
                    ClassicMembers.bytesOf(request.asNewMember(request.data().memberId()));
            return host.budget().admits(StateKind.GROUPS, bytes, GrowthPriority.ofNew(bytes));
        }
        return host.budget()
                .admits(
                        StateKind.GROUPS,
                        ClassicMembers.bytesOf(request.asSuccessorOf(known.record(), known.id()))
                                - ClassicMembers.bytesOf(known.record()),
                        GrowthPriority.ONGOING);
    }

    private GroupResult joinWithoutId(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.newMemberId();
        String instanceId = request.data().groupInstanceId();
        ClassicMember predecessor = roster.staticMember(instanceId);
        if (predecessor != null) {
            return replaceStaticMember(predecessor, request, memberId, reply);
        } else if (roster.members().size() + group.pendingMembers.size()
                >= host.limits().maxMembers()) {
            return GroupResult.respond(reply, ClassicReplies.joinError(Errors.GROUP_MAX_SIZE_REACHED, ""));
        } else if (instanceId == null && request.requiresKnownMemberId()) {
            group.addPendingMember(memberId, host.schedule(request.data().sessionTimeoutMs(), () -> {
                group.removePendingMember(memberId);
                return rebalancer.maybeCompleteJoin();
            }));
            return GroupResult.respond(reply, ClassicReplies.joinError(Errors.MEMBER_ID_REQUIRED, memberId));
        }
        return addMember(request, memberId, reply);
    }

    private GroupResult addMember(JoinRequest request, String memberId, Consumer<JoinGroupResponseData> reply) {
        ClassicMember newcomer = rebalancer.newMember(request.asNewMember(memberId));
        newcomer.parkJoin(reply);
        group.protocolType = request.data().protocolType();
        return rebalancer.addMember(newcomer);
    }

    private GroupResult rejoin(ClassicMember member, JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        boolean unchanged = member.record().protocols().equals(request.protocols());
        // A leader joins a stable group to say that the work has changed, which the broker cannot see for itself.
        boolean merelyMissedReply = unchanged
                && (group.state == GroupState.COMPLETING_REBALANCE
                        || (group.state == GroupState.STABLE && !roster.isLeader(member)));
        if (merelyMissedReply) {
            member.renewSession();
            return GroupResult.respond(reply, ClassicReplies.joined(group, member));
        }
        roster.update(member, request.asSuccessorOf(member.record(), member.id()));
        member.parkJoin(reply);
        String reason = request.data().reason();
        return rebalancer.rebalance(member.id() + " joined again" + (reason == null ? "" : " (" + reason + ")"));
    }

    /** A static member that restarts gets its assignment back, with no rebalance unless the protocol must change. */
    private GroupResult replaceStaticMember(
            ClassicMember old, JoinRequest request, String memberId, Consumer<JoinGroupResponseData> reply) {
        ClassicMemberRecord successor = request.asSuccessorOf(old.record(), memberId);
        List<ClassicMemberRecord> members = Stream.concat(
                        roster.records().stream()
                                .filter(member -> !member.memberId().equals(old.id())),
                        Stream.of(successor))
                .toList();
        if (group.state != GroupState.STABLE
                || !ClassicMembers.electProtocol(members).equals(group.generation.protocolName())) {
            roster.replace(old, rebalancer.newMember(successor));
            roster.get(memberId).parkJoin(reply);
            return rebalancer.rebalance(memberId + " took the place of " + old.id());
        }
        String leaderBefore = roster.leaderId();
        group.fencedId = old.id();
        return group.write(roster.isLeader(old) ? memberId : leaderBefore, members, error -> {
            group.fencedId = null;
            reply.accept(
                    error == Errors.NONE
                            ? staticRejoinResponse(roster.get(memberId), request, leaderBefore)
                            : ClassicReplies.joinError(error, ""));
        });
    }

    private JoinGroupResponseData staticRejoinResponse(ClassicMember member, JoinRequest request, String leaderBefore) {
        JoinGroupResponseData response = ClassicReplies.joined(group, member);
        if (!roster.isLeader(member)) {
            return response;
        }
        // A stable group takes no assignment. A client that cannot be told so is not told that it leads.
        return request.canSkipAssignment()
                ? response.setSkipAssignment(true)
                : response.setLeader(leaderBefore).setMembers(List.of());
    }
}
