package dev.weir.broker.group.classic;

import dev.weir.log.memory.Growth;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** Decides what a JoinGroup request means: a newcomer, a static member that restarted, or a member that returns. */
final class Joins {
    private final Membership group;
    private final Roster roster;
    private final Rebalancer rebalancer;
    private final GroupHost host;

    Joins(Membership group, Rebalancer rebalancer, GroupHost host) {
        this.group = group;
        this.roster = group.roster;
        this.rebalancer = rebalancer;
        this.host = host;
    }

    void join(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.data().memberId();
        String instanceId = request.data().groupInstanceId();
        if (!fitsGroup(request.data())) {
            reply.accept(Replies.joinError(Errors.INCONSISTENT_GROUP_PROTOCOL, memberId));
        } else if (!fitsMemory(request)) {
            reply.accept(Replies.joinError(Errors.POLICY_VIOLATION, memberId));
        } else if (memberId.isEmpty()) {
            joinWithoutId(request, reply);
        } else if (instanceId == null && group.withdrawPromise(memberId)) {
            admit(request, memberId, reply);
        } else {
            Errors error = roster.check(memberId, instanceId);
            if (error == Errors.NONE) {
                rejoin(roster.get(memberId), request, reply);
            } else {
                reply.accept(Replies.joinError(error, memberId));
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
        Member holder = roster.holderOf(request.data().groupInstanceId());
        Member known = holder != null ? holder : roster.find(request.data().memberId());
        if (known == null) {
            long bytes = Roster.bytesOf(request.asNewMember(request.data().memberId()));
            return host.hasMemoryFor(bytes, Growth.ofNew(bytes));
        }
        return host.hasMemoryFor(
                Roster.bytesOf(request.asSuccessorOf(known.record(), known.id())) - Roster.bytesOf(known.record()),
                Growth.ONGOING);
    }

    private void joinWithoutId(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String memberId = request.newMemberId();
        String instanceId = request.data().groupInstanceId();
        Member predecessor = roster.holderOf(instanceId);
        if (predecessor != null) {
            takeOver(predecessor, request, memberId, reply);
        } else if (roster.members().size() + group.promisedIds.size() >= host.maxMembers()) {
            reply.accept(Replies.joinError(Errors.GROUP_MAX_SIZE_REACHED, ""));
        } else if (instanceId == null && request.fetchesIdFirst()) {
            promise(memberId, request.data().sessionTimeoutMs());
            reply.accept(Replies.joinError(Errors.MEMBER_ID_REQUIRED, memberId));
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
        Member newcomer = rebalancer.newMember(request.asNewMember(memberId));
        newcomer.parkJoin(reply);
        group.protocolType = request.data().protocolType();
        rebalancer.admit(newcomer);
    }

    private void rejoin(Member member, JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        boolean unchanged = member.record().protocols().equals(request.protocols());
        // A leader joins a stable group to say that the work has changed, which the broker cannot see for itself.
        boolean merelyMissedReply = unchanged
                && (group.state == GroupState.COMPLETING_REBALANCE
                        || (group.state == GroupState.STABLE && !roster.isLeader(member)));
        if (merelyMissedReply) {
            member.renewSession();
            reply.accept(Replies.joined(group, member));
            return;
        }
        roster.update(member, request.asSuccessorOf(member.record(), member.id()));
        member.parkJoin(reply);
        String reason = request.data().reason();
        rebalancer.membersChanged(member.id() + " joined again" + (reason == null ? "" : " (" + reason + ")"));
    }

    /** A static member that restarts gets its assignment back, with no rebalance unless the protocol must change. */
    private void takeOver(Member old, JoinRequest request, String memberId, Consumer<JoinGroupResponseData> reply) {
        String leaderBefore = roster.leaderId();
        Member successor = rebalancer.newMember(request.asSuccessorOf(old.record(), memberId));
        roster.replace(old, successor, Errors.FENCED_INSTANCE_ID);
        successor.parkJoin(reply);
        Generation generation = group.generation;
        if (group.state != GroupState.STABLE || !roster.electProtocol().equals(generation.protocolName())) {
            rebalancer.membersChanged(memberId + " took the place of " + old.id());
            return;
        }
        host.store(group.toRecord(host.loop().nowMillis(), Member::record), error -> {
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

    private JoinGroupResponseData resumed(Member member, JoinRequest request, String leaderBefore) {
        JoinGroupResponseData response = Replies.joined(group, member);
        if (!roster.isLeader(member)) {
            return response;
        }
        // A stable group takes no assignment. A client that cannot be told so is not told that it leads.
        return request.canSkipAssignment()
                ? response.setSkipAssignment(true)
                : response.setLeader(leaderBefore).setMembers(List.of());
    }
}
