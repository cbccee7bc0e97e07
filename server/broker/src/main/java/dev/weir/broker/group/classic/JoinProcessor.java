package dev.weir.broker.group.classic;

import dev.weir.log.memory.GrowthPriority;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Decides what a JoinGroup request means: a newcomer, a static member that restarted, or a member that returns. */
final class JoinProcessor {
    private final ClassicMembership group;
    private final ClassicMembers roster;
    private final RebalanceController rebalancer;
    private final GroupHost host;

    JoinProcessor(ClassicMembership group, RebalanceController rebalancer, GroupHost host) {
        this.group = group;
        this.roster = group.roster;
        this.rebalancer = rebalancer;
        this.host = host;
    }

    void join(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.data().memberId();
        String instanceId = request.data().groupInstanceId();
        if (!fitsGroup(request.data())) {
            reply.accept(ClassicReplies.joinError(Errors.INCONSISTENT_GROUP_PROTOCOL, memberId));
        } else if (!fitsMemory(request)) {
            reply.accept(ClassicReplies.joinError(Errors.POLICY_VIOLATION, memberId));
        } else if (memberId.isEmpty()) {
            joinWithoutId(request, reply);
        } else if (instanceId == null && group.withdrawPromise(memberId)) {
            admit(request, memberId, reply);
        } else {
            Errors error = roster.check(memberId, instanceId);
            if (error == Errors.NONE) {
                rejoin(roster.get(memberId), request, reply);
            } else {
                reply.accept(ClassicReplies.joinError(error, memberId));
            }
        }
    }

    private boolean fitsGroup(JoinGroupRequestData request) {
        boolean typeFits = roster.isEmpty()
                ? !request.protocolType().isEmpty()
                : request.protocolType().equals(group.protocolType);
        return typeFits && request.protocols().stream().anyMatch(protocol -> roster.allSupport(protocol.name()));
    }

    /** A member that says no more than before always fits, so a full node's groups still rebalance. */
    private boolean fitsMemory(JoinRequest request) {
        ClassicMember holder = roster.holderOf(request.data().groupInstanceId());
        ClassicMember known =
                holder != null ? holder : roster.find(request.data().memberId());
        if (known == null) {
            long bytes =
                    ClassicMembers.bytesOf(request.asNewMember(request.data().memberId()));
            return host.hasMemoryFor(bytes, GrowthPriority.ofNew(bytes));
        }
        return host.hasMemoryFor(
                ClassicMembers.bytesOf(request.asSuccessorOf(known.record(), known.id()))
                        - ClassicMembers.bytesOf(known.record()),
                GrowthPriority.ONGOING);
    }

    private void joinWithoutId(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.newMemberId();
        String instanceId = request.data().groupInstanceId();
        ClassicMember predecessor = roster.holderOf(instanceId);
        if (predecessor != null) {
            takeOver(predecessor, request, memberId, reply);
        } else if (roster.members().size() + group.promisedIds.size() >= host.maxMembers()) {
            reply.accept(ClassicReplies.joinError(Errors.GROUP_MAX_SIZE_REACHED, ""));
        } else if (instanceId == null && request.fetchesIdFirst()) {
            promise(memberId, request.data().sessionTimeoutMs());
            reply.accept(ClassicReplies.joinError(Errors.MEMBER_ID_REQUIRED, memberId));
        } else {
            admit(request, memberId, reply);
        }
    }

    private void promise(String memberId, int sessionTimeoutMillis) {
        group.promise(memberId, host.loop().schedule(sessionTimeoutMillis, () -> {
            group.withdrawPromise(memberId);
            rebalancer.completeJoinIfAllCame();
            host.promiseLapsed();
        }));
    }

    private void admit(JoinRequest request, String memberId, Consumer<JoinGroupResponseData> reply) {
        ClassicMember newcomer = rebalancer.newMember(request.asNewMember(memberId));
        newcomer.parkJoin(reply);
        group.protocolType = request.data().protocolType();
        rebalancer.admit(newcomer);
    }

    private void rejoin(ClassicMember member, JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        boolean unchanged = member.record().protocols().equals(request.protocols());
        // A leader joins a stable group to say that the work has changed, which the broker cannot see for itself.
        boolean merelyMissedReply = unchanged
                && (group.state == GroupState.COMPLETING_REBALANCE
                        || (group.state == GroupState.STABLE && !roster.isLeader(member)));
        if (merelyMissedReply) {
            member.renewSession();
            reply.accept(ClassicReplies.joined(group, member));
            return;
        }
        roster.update(member, request.asSuccessorOf(member.record(), member.id()));
        member.parkJoin(reply);
        String reason = request.data().reason();
        rebalancer.membersChanged(member.id() + " joined again" + (reason == null ? "" : " (" + reason + ")"));
    }

    /** A static member that restarts gets its assignment back, with no rebalance unless the protocol must change. */
    private void takeOver(
            ClassicMember old, JoinRequest request, String memberId, Consumer<JoinGroupResponseData> reply) {
        String leaderBefore = roster.leaderId();
        ClassicMember successor = rebalancer.newMember(request.asSuccessorOf(old.record(), memberId));
        roster.replace(old, successor, Errors.FENCED_INSTANCE_ID);
        successor.parkJoin(reply);
        GroupGeneration generation = group.generation;
        if (group.state != GroupState.STABLE || !roster.electProtocol().equals(generation.protocolName())) {
            rebalancer.membersChanged(memberId + " took the place of " + old.id());
            return;
        }
        host.store(group.toRecord(host.loop().nowMillis(), ClassicMember::record), error -> {
            if (!group.isAt(GroupState.STABLE, generation) || !successor.hasJoined()) {
                // A rebalance or yet another successor has come meanwhile, and deals with the request.
                return;
            }
            if (error == Errors.NONE) {
                successor.answerJoin(resumed(successor, request, leaderBefore));
            } else {
                roster.replace(successor, old, error);
                old.renewSession();
            }
        });
    }

    private JoinGroupResponseData resumed(ClassicMember member, JoinRequest request, String leaderBefore) {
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
