package dev.weir.broker.group.classic;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.SlidingTimeout;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a group from one state to the next, and owns the timeouts that keep a rebalance from waiting for ever. */
final class RebalanceController {
    private static final Logger LOG = LoggerFactory.getLogger(RebalanceController.class);
    private static final long MIN_EXTRA_WAIT_MILLIS = 1_000;

    private final ClassicMembership group;
    private final ClassicMembers roster;
    private final Group host;
    private final InitialDelay initialDelay;
    private final SlidingTimeout joinDeadline;
    private final SlidingTimeout syncDeadline;

    RebalanceController(ClassicMembership group, Group host) {
        this.group = group;
        this.roster = group.roster;
        this.host = host;
        this.initialDelay = new InitialDelay(host, this::completeJoin);
        this.joinDeadline = new SlidingTimeout(host, this::completeJoin);
        this.syncDeadline = new SlidingTimeout(host, this::onSyncTimeout);
    }

    ClassicMember newMember(ClassicMemberRecord record) {
        return new ClassicMember(record, host, silent -> {
            roster.remove(silent, Errors.UNKNOWN_MEMBER_ID);
            return rebalance("the session of " + silent.id() + " timed out");
        });
    }

    GroupResult addMember(ClassicMember newcomer) {
        newcomer.arriveAsNewcomer();
        roster.add(newcomer);
        initialDelay.noteArrival();
        return rebalance(newcomer.id() + " joined");
    }

    /** Starts a rebalance, or sees whether the one under way can go on. */
    GroupResult rebalance(String reason) {
        GroupState before = group.state;
        if (before != GroupState.PREPARING_REBALANCE) {
            prepareRebalance(reason, Errors.REBALANCE_IN_PROGRESS);
        }
        return before == GroupState.EMPTY ? initialDelay.start(roster.rebalanceTimeoutMillis()) : maybeCompleteJoin();
    }

    void prepareRebalance(String reason, Errors errorForSyncs) {
        LOG.info("Group '{}' rebalances after generation {}: {}", host.groupId(), group.generation.number(), reason);
        if (group.state != GroupState.EMPTY) {
            joinDeadline.expireIn(roster.rebalanceTimeoutMillis());
        }
        group.state = GroupState.PREPARING_REBALANCE;
        syncDeadline.cancel();
        roster.members().forEach(member -> member.answerSync(ClassicReplies.syncError(errorForSyncs)));
    }

    GroupResult maybeCompleteJoin() {
        if (group.state != GroupState.PREPARING_REBALANCE || !group.pendingMembers.isEmpty()) {
            return GroupResult.NONE;
        }
        boolean allCame = roster.isEmpty()
                || (!initialDelay.isRunning() && roster.members().stream().allMatch(ClassicMember::hasJoined));
        return allCame ? completeJoin() : GroupResult.NONE;
    }

    void noteSync(ClassicMember member) {
        if (member.owesSync()) {
            member.owesSync(false);
            if (roster.members().stream().noneMatch(ClassicMember::owesSync)) {
                syncDeadline.cancel();
            }
        }
    }

    private GroupResult completeJoin() {
        initialDelay.cancel();
        joinDeadline.cancel();
        // A static member keeps its place until its session ends.
        removeLateMembers(member -> !member.hasJoined() && member.record().instanceId() == null, "JoinGroup");
        if (roster.isEmpty()) {
            return becomeEmpty();
        } else if (roster.electLeader()) {
            awaitAssignment();
        } else {
            // Only absent static members remain, and each will either join or time out.
            joinDeadline.expireIn(Math.max(MIN_EXTRA_WAIT_MILLIS, roster.rebalanceTimeoutMillis()));
        }
        return GroupResult.NONE;
    }

    private void awaitAssignment() {
        group.generation = group.generation.next(ClassicMembers.electProtocol(roster.records()));
        group.state = GroupState.COMPLETING_REBALANCE;
        syncDeadline.expireIn(roster.rebalanceTimeoutMillis());
        for (ClassicMember member : roster.members()) {
            member.owesSync(true);
            member.answerJoin(ClassicReplies.joined(group, member));
        }
    }

    /** A refused write is not retried: after a restart the old members would merely time out once more. */
    private GroupResult becomeEmpty() {
        group.generation = group.generation.next("");
        group.state = GroupState.EMPTY;
        group.emptySinceMillis = host.loop().nowMillis();
        return group.write("", List.of(), unused -> {});
    }

    private GroupResult onSyncTimeout() {
        return removeLateMembers(ClassicMember::owesSync, "SyncGroup")
                ? rebalance("not every member asked for its assignment")
                : GroupResult.NONE;
    }

    private boolean removeLateMembers(Predicate<ClassicMember> isLate, String missingRequest) {
        List<ClassicMember> late = roster.members().stream().filter(isLate).toList();
        for (ClassicMember member : late) {
            LOG.info("Group '{}' drops {}, which sent no {} in time", host.groupId(), member.id(), missingRequest);
            roster.remove(member, Errors.UNKNOWN_MEMBER_ID);
        }
        return !late.isEmpty();
    }
}
