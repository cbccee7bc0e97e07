package dev.weir.broker.group.classic;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.group.members.GroupMembers;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.broker.group.store.MemberRecord;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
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
public final class ClassicGroup implements GroupMembers {
    private final String groupId;
    private final ClassicMembership group;
    private final RebalanceController rebalancer;
    private final JoinProcessor joins;
    private final SyncProcessor syncs;
    private final LeaveProcessor leaves;

    public ClassicGroup(GroupHost host, long initialRebalanceDelayMillis) {
        groupId = host.groupId();
        group = new ClassicMembership(host::hold);
        rebalancer = new RebalanceController(group, host, initialRebalanceDelayMillis);
        joins = new JoinProcessor(group, rebalancer, host);
        syncs = new SyncProcessor(group, rebalancer, host);
        leaves = new LeaveProcessor(group, rebalancer);
    }

    /** Takes up where the record left off, and gives each member a whole session in which to be heard from. */
    public void restore(MembershipRecord record) {
        group.state = record.members().isEmpty() ? GroupState.EMPTY : GroupState.STABLE;
        group.protocolType = record.protocolType();
        group.generation = new GroupGeneration(record.generation(), record.protocolName());
        group.emptySinceMillis = record.sinceMillis();
        for (MemberRecord stored : record.members()) {
            ClassicMember member = rebalancer.newMember(stored);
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

    @Override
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

    /** A commit that is admitted also counts as a heartbeat. */
    @Override
    public Errors admitCommit(
            String memberId, @Nullable String instanceId, int generation, Set<PartitionId> partitions) {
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

    @Override
    public Errors admitTransactionalCommit(
            String memberId, @Nullable String instanceId, int generation, Set<PartitionId> partitions) {
        boolean anonymous = memberId.isEmpty() && instanceId == null;
        return generation < 0 && (anonymous || group.state == GroupState.EMPTY)
                ? Errors.NONE
                : group.check(memberId, instanceId, generation);
    }

    @Override
    public String groupType() {
        return "classic";
    }

    @Override
    public String stateName() {
        return group.state.wireName();
    }

    @Override
    public boolean isEmpty() {
        return group.state == GroupState.EMPTY;
    }

    @Override
    public List<TableChange> removals() {
        return List.of(GroupRecords.removeMembership(groupId));
    }

    @Override
    public String protocolType() {
        return group.protocolType;
    }

    @Override
    public boolean expectsMembers() {
        return !group.promisedIds.isEmpty();
    }

    @Override
    public long emptySinceMillis() {
        return group.emptySinceMillis;
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        return SubscriptionParser.of(group);
    }

    @Override
    public void sendAway() {
        List.copyOf(group.roster.members()).forEach(member -> member.dismiss(Errors.NOT_COORDINATOR));
    }

    public DescribedGroup describe() {
        return ClassicReplies.described(group);
    }

    @Override
    public void close() {
        invariant(group.state == GroupState.EMPTY, "a group with members was dropped");
        List.copyOf(group.promisedIds.keySet()).forEach(group::withdrawPromise);
    }
}
