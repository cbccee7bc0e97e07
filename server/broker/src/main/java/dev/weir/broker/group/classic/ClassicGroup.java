package dev.weir.broker.group.classic;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupHandover;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.JoinRequest;
import dev.weir.broker.group.RequestOrigin;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData.DescribedGroup;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ConsumerGroupHeartbeatRequest;
import org.jspecify.annotations.Nullable;

/** The membership of one group. A rebalance is under way only in memory, and a replayed record is what ends it. */
final class ClassicGroup implements GroupMembers {
    private final String groupId;
    private final ClassicMembership group;
    private final RebalanceController rebalancer;
    private final JoinProcessor joins;
    private final SyncProcessor syncs;
    private final LeaveProcessor leaves;

    ClassicGroup(Group host) {
        groupId = host.groupId();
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
        Set<String> kept =
                record.members().stream().map(ClassicMemberRecord::memberId).collect(Collectors.toSet());
        for (ClassicMember member : List.copyOf(group.roster.members())) {
            if (!kept.contains(member.id())) {
                group.roster.remove(member, Errors.FENCED_INSTANCE_ID);
            }
        }
        for (ClassicMemberRecord stored : record.members()) {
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

    /** Only between rebalances is it known what each member reads. */
    @Override
    public Optional<GroupHandover> handOver() {
        if (group.state != GroupState.STABLE || !isOfConsumers()) {
            return Optional.empty();
        }
        var emptied = new MembershipRecord(
                group.protocolType, group.generation.number(), "", "", group.emptySinceMillis, List.of());
        return Optional.of(
                new GroupHandover(group.generation.number(), group.roster.records(), List.of(emptied.put(groupId))));
    }

    private boolean isOfConsumers() {
        return group.protocolType.equals(ConsumerProtocol.PROTOCOL_TYPE);
    }

    /** The coordinator has assigned their partitions so far, and now their own assignor has its say. */
    @Override
    public GroupResult afterTakeOver() {
        return rebalancer.rebalance("only classic members are left");
    }

    /** A consumer that comes during a rebalance asks again, and the group is converted then. */
    @Override
    public GroupResult consumerHeartbeat(
            ConsumerGroupHeartbeatRequestData request,
            RequestOrigin origin,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        if (request.memberEpoch() == ConsumerGroupHeartbeatRequest.JOIN_GROUP_MEMBER_EPOCH
                && group.state != GroupState.STABLE
                && isOfConsumers()) {
            return GroupResult.respond(
                    reply,
                    new ConsumerGroupHeartbeatResponseData()
                            .setErrorCode(Errors.COORDINATOR_LOAD_IN_PROGRESS.code())
                            .setErrorMessage("The group's classic members are rebalancing."));
        }
        return GroupMembers.super.consumerHeartbeat(request, origin, reply);
    }

    @Override
    public void close() {
        List.copyOf(group.pendingMembers.keySet()).forEach(group::removePendingMember);
    }
}
