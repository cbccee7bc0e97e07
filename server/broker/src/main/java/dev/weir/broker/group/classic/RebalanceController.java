package dev.weir.broker.group.classic;

import dev.weir.broker.group.members.SlidingTimeout;
import dev.weir.broker.group.store.MemberRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves a group from one state to the next, and owns the timeouts that keep a rebalance from waiting for ever. */
final class RebalanceController {
    private static final Logger LOG = LoggerFactory.getLogger(RebalanceController.class);
    private static final long MIN_EXTRA_WAIT_MILLIS = 1_000;

    private final ClassicMembership group;
    private final ClassicMembers roster;
    private final GroupHost host;
    private final InitialDelay initialDelay;
    private final SlidingTimeout joinDeadline;
    private final SlidingTimeout syncDeadline;
    private @Nullable List<Consumer<Errors>> awaitingEmptyRecord;

    RebalanceController(ClassicMembership group, GroupHost host, long initialDelayMillis) {
        this.group = group;
        this.roster = group.roster;
        this.host = host;
        this.initialDelay = new InitialDelay(host.loop(), initialDelayMillis, this::completeJoin);
        this.joinDeadline = new SlidingTimeout(host.loop(), this::completeJoin);
        this.syncDeadline = new SlidingTimeout(host.loop(), this::expelUnsynced);
    }

    ClassicMember newMember(MemberRecord record) {
        return new ClassicMember(record, host.loop(), silent -> {
            roster.remove(silent, Errors.UNKNOWN_MEMBER_ID);
            membersChanged("the session of " + silent.id() + " timed out");
        });
    }

    void admit(ClassicMember newcomer) {
        newcomer.arriveAsNewcomer();
        roster.add(newcomer);
        initialDelay.noteArrival();
        membersChanged(newcomer.id() + " joined");
    }

    /** Starts a rebalance, or sees whether the one under way can go on. */
    void membersChanged(String reason) {
        if (group.state == GroupState.PREPARING_REBALANCE) {
            completeJoinIfAllCame();
            return;
        }
        LOG.info("Group '{}' rebalances after generation {}: {}", host.groupId(), group.generation.number(), reason);
        boolean wasEmpty = group.state == GroupState.EMPTY;
        group.state = GroupState.PREPARING_REBALANCE;
        awaitingEmptyRecord = null;
        syncDeadline.cancel();
        failSyncs(Errors.REBALANCE_IN_PROGRESS);
        if (wasEmpty) {
            initialDelay.start(roster.rebalanceTimeoutMillis());
        } else {
            joinDeadline.expireIn(roster.rebalanceTimeoutMillis());
            completeJoinIfAllCame();
        }
    }

    void completeJoinIfAllCame() {
        if (group.state != GroupState.PREPARING_REBALANCE || !group.promisedIds.isEmpty()) {
            return;
        }
        if (roster.isEmpty()
                || (!initialDelay.isRunning() && roster.members().stream().allMatch(ClassicMember::hasJoined))) {
            completeJoin();
        }
    }

    void failSyncs(Errors error) {
        roster.members().forEach(member -> member.answerSync(ClassicReplies.syncError(error)));
    }

    void noteSync(ClassicMember member) {
        if (member.owesSync()) {
            member.owesSync(false);
            if (roster.members().stream().noneMatch(ClassicMember::owesSync)) {
                syncDeadline.cancel();
            }
        }
    }

    /** Calls back at once, unless the group has just emptied and that is still being stored. */
    void whenStored(Consumer<Errors> action) {
        if (awaitingEmptyRecord == null) {
            action.accept(Errors.NONE);
        } else {
            awaitingEmptyRecord.add(action);
        }
    }

    private void completeJoin() {
        initialDelay.cancel();
        joinDeadline.cancel();
        // A static member keeps its place until its session ends.
        expel(member -> !member.hasJoined() && member.record().instanceId() == null, "JoinGroup");
        if (roster.isEmpty()) {
            becomeEmpty();
        } else if (roster.electLeader()) {
            awaitAssignment();
        } else {
            // Only absent static members remain, and each will either join or time out.
            joinDeadline.expireIn(Math.max(MIN_EXTRA_WAIT_MILLIS, roster.rebalanceTimeoutMillis()));
        }
    }

    private void awaitAssignment() {
        group.generation = group.generation.next(roster.electProtocol());
        group.state = GroupState.COMPLETING_REBALANCE;
        syncDeadline.expireIn(roster.rebalanceTimeoutMillis());
        for (ClassicMember member : roster.members()) {
            member.owesSync(true);
            member.answerJoin(ClassicReplies.joined(group, member));
        }
    }

    /** A refused write is not retried: after a restart the old members would merely time out once more. */
    private void becomeEmpty() {
        group.generation = group.generation.next("");
        group.state = GroupState.EMPTY;
        group.emptySinceMillis = host.loop().nowMillis();
        List<Consumer<Errors>> waiters = new ArrayList<>();
        awaitingEmptyRecord = waiters;
        GroupGeneration emptied = group.generation;
        host.store(group.toRecord(group.emptySinceMillis, ClassicMember::record), error -> {
            if (group.isAt(GroupState.EMPTY, emptied)) {
                awaitingEmptyRecord = null;
            }
            waiters.forEach(waiter -> waiter.accept(error));
        });
    }

    private void expelUnsynced() {
        if (expel(ClassicMember::owesSync, "SyncGroup")) {
            membersChanged("not every member asked for its assignment");
        }
    }

    private boolean expel(Predicate<ClassicMember> isLate, String missingRequest) {
        List<ClassicMember> late = roster.members().stream().filter(isLate).toList();
        for (ClassicMember member : late) {
            LOG.info("Group '{}' drops {}, which sent no {} in time", host.groupId(), member.id(), missingRequest);
            roster.remove(member, Errors.UNKNOWN_MEMBER_ID);
        }
        return !late.isEmpty();
    }
}
