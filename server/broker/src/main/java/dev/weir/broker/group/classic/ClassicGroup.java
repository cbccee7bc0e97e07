package dev.weir.broker.group.classic;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one group. A rebalance is under way only in memory, and a replayed record is what ends it. */
final class ClassicGroup implements GroupMembers {
    private final ClassicMembership group;
    private final RebalanceController rebalancer;
    private final JoinProcessor joins;
    private final SyncProcessor syncs;
    private final LeaveProcessor leaves;

    ClassicGroup(Group host) {
        group = new ClassicMembership(host);
        rebalancer = new RebalanceController(group, host);
        joins = new JoinProcessor(group, group.roster, rebalancer, host);
        syncs = new SyncProcessor(group, rebalancer);
        leaves = new LeaveProcessor(group, rebalancer);
    }

    /** A member that is new here gets a whole session in which to be heard from. */
    @Override
    public void replay(byte type, FieldReader key, byte @Nullable [] value) {
        MembershipRecord record = MembershipRecord.read(requireNonNull(value));
        group.state = record.members().isEmpty() ? GroupState.EMPTY : GroupState.STABLE;
        group.protocolType = record.protocolType();
        group.generation = new GroupGeneration(record.generation(), record.protocolName());
        group.emptySinceMillis = record.sinceMillis();
        Set<String> kept = record.members().stream().map(MemberRecord::memberId).collect(Collectors.toSet());
        for (ClassicMember member : List.copyOf(group.roster.members())) {
            if (!kept.contains(member.id())) {
                group.roster.remove(member, Errors.FENCED_INSTANCE_ID);
            }
        }
        for (MemberRecord stored : record.members()) {
            ClassicMember member = group.roster.find(stored.memberId());
            if (member == null) {
                member = rebalancer.newMember(stored);
                group.roster.add(member);
                member.renewSession();
            } else {
                group.roster.update(member, stored);
            }
        }
        group.roster.setLeader(record.leaderId());
    }

    @Override
    public GroupResult join(JoinGroupRequestData request, RequestOrigin origin, Consumer<JoinGroupResponseData> reply) {
        return joins.join(new JoinRequest(request, origin), reply);
    }

    @Override
    public GroupResult sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        return syncs.sync(request, reply);
    }

    @Override
    public GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        return leaves.leave(leavers, reply);
    }

    @Override
    public Errors heartbeat(HeartbeatRequestData request) {
        Errors error = group.validateMember(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return error;
        }
        group.roster.get(request.memberId()).renewSession();
        return group.state == GroupState.PREPARING_REBALANCE ? Errors.REBALANCE_IN_PROGRESS : Errors.NONE;
    }

    /** A commit that is admitted also counts as a heartbeat. */
    @Override
    public Errors validateOffsetCommit(
            String memberId, @Nullable String instanceId, int generation, Set<PartitionId> partitions) {
        if (generation < 0 && group.state == GroupState.EMPTY) {
            return Errors.NONE;
        }
        Errors error = group.validateMember(memberId, instanceId, generation);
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
    public Errors validateTxnOffsetCommit(
            String memberId, @Nullable String instanceId, int generation, Set<PartitionId> partitions) {
        boolean anonymous = memberId.isEmpty() && instanceId == null;
        return generation < 0 && (anonymous || group.state == GroupState.EMPTY)
                ? Errors.NONE
                : group.validateMember(memberId, instanceId, generation);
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
    public String protocolType() {
        return group.protocolType;
    }

    @Override
    public boolean expectsMembers() {
        return !group.pendingMembers.isEmpty();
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
    public void onResign() {
        List.copyOf(group.roster.members()).forEach(member -> member.failParkedRequests(Errors.NOT_COORDINATOR));
    }

    @Override
    public Optional<DescribedGroup> describe() {
        return Optional.of(ClassicReplies.described(group));
    }

    @Override
    public void close() {
        List.copyOf(group.pendingMembers.keySet()).forEach(group::removePendingMember);
    }
}
