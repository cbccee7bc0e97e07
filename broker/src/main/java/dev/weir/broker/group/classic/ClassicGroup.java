package dev.weir.broker.group.classic;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.group.store.MemberRecord;
import dev.weir.broker.group.store.MembershipRecord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one group. Each request is answered exactly once, possibly before its method returns. */
public final class ClassicGroup {
    private final Membership group = new Membership();
    private final Rebalancer rebalancer;
    private final Joins joins;
    private final Syncs syncs;
    private final Leaves leaves;

    public ClassicGroup(GroupHost host, long initialRebalanceDelayMillis) {
        rebalancer = new Rebalancer(group, host, initialRebalanceDelayMillis);
        joins = new Joins(group, rebalancer, host);
        syncs = new Syncs(group, rebalancer, host);
        leaves = new Leaves(group, rebalancer);
    }

    /** Takes up where the record left off, and gives each member a whole session in which to be heard from. */
    public void restore(MembershipRecord record) {
        group.state = record.members().isEmpty() ? GroupState.EMPTY : GroupState.STABLE;
        group.protocolType = record.protocolType();
        group.generation = new Generation(record.generation(), record.protocolName());
        group.emptySinceMillis = record.sinceMillis();
        for (MemberRecord stored : record.members()) {
            Member member = rebalancer.newMember(stored);
            group.roster.add(member);
            member.renewSession();
        }
        group.roster.restoreLeader(record.leaderId());
    }

    public void join(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        joins.join(request, reply);
    }

    public void sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        syncs.sync(request, reply);
    }

    public void leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        leaves.leave(leavers, reply);
    }

    public Errors heartbeat(HeartbeatRequestData request) {
        Errors error = group.check(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return error;
        }
        group.roster.get(request.memberId()).renewSession();
        return group.state == GroupState.PREPARING_REBALANCE ? Errors.REBALANCE_IN_PROGRESS : Errors.NONE;
    }

    /** Whether the sender may commit offsets now. A commit that may also counts as a heartbeat. */
    public Errors admitCommit(String memberId, @Nullable String instanceId, int generation) {
        if (generation < 0 && group.state == GroupState.EMPTY) {
            return Errors.NONE;
        }
        Errors error = group.check(memberId, instanceId, generation);
        if (error != Errors.NONE) {
            return error;
        }
        if (group.state == GroupState.COMPLETING_REBALANCE) {
            return Errors.REBALANCE_IN_PROGRESS;
        }
        group.roster.get(memberId).renewSession();
        return Errors.NONE;
    }

    /** A producer that names no member may always commit. One that does is checked, whatever the group is doing. */
    public Errors admitTransactionalCommit(String memberId, @Nullable String instanceId, int generation) {
        boolean anonymous = memberId.isEmpty() && instanceId == null;
        return generation < 0 && (anonymous || group.state == GroupState.EMPTY)
                ? Errors.NONE
                : group.check(memberId, instanceId, generation);
    }

    public GroupState state() {
        return group.state;
    }

    /** Empty if no member has ever joined. */
    public String protocolType() {
        return group.protocolType;
    }

    public boolean expectsMembers() {
        return !group.promisedIds.isEmpty();
    }

    /** When the last member went, by the wall clock; 0 if there never was one. */
    public long emptySinceMillis() {
        return group.emptySinceMillis;
    }

    /** Empty if there is no telling which topics the members read. */
    public Optional<Set<String>> subscribedTopics() {
        return Subscriptions.of(group);
    }

    public DescribedGroup describe() {
        return Replies.described(group);
    }

    /** Cancels the alarms of an empty group that is being dropped. */
    public void close() {
        invariant(group.state == GroupState.EMPTY, "a group with members was dropped");
        List.copyOf(group.promisedIds.keySet()).forEach(group::withdrawPromise);
    }
}
