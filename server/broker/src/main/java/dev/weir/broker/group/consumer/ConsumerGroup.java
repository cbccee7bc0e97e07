package dev.weir.broker.group.consumer;

import static dev.weir.broker.stored.CoordinatorRecordTypes.CONSUMER_MEMBER;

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
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one group. All of it is stored, apart from the timeouts. */
final class ConsumerGroup implements GroupMembers {
    private final Group host;
    private final ConsumerMembers roster;
    private final TargetAssignment targets;
    private final MemberReconciler reconciler;
    private final HeartbeatProcessor heartbeats;
    private final ClassicRequestProcessor classicRequests;

    ConsumerGroup(Group host) {
        this.host = host;
        this.roster = new ConsumerMembers(host, this::removeMembers);
        this.targets = new TargetAssignment(host.catalog());
        this.reconciler = new MemberReconciler(host, roster, targets);
        this.heartbeats = new HeartbeatProcessor(host, roster, reconciler);
        this.classicRequests =
                new ClassicRequestProcessor(host, roster, reconciler, new ClassicConsumers(host.catalog()));
    }

    @Override
    public void replay(byte type, FieldReader key, byte @Nullable [] value) {
        roster.replay(type, key, value);
    }

    @Override
    public GroupResult consumerHeartbeat(
            ConsumerGroupHeartbeatRequestData request,
            RequestOrigin origin,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        return heartbeats.heartbeat(new HeartbeatRequestFields(request, origin), reply);
    }

    @Override
    public GroupResult join(JoinGroupRequestData request, RequestOrigin origin, Consumer<JoinGroupResponseData> reply) {
        return classicRequests.join(new JoinRequest(request, origin), reply);
    }

    @Override
    public GroupResult sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        return classicRequests.sync(request, reply);
    }

    @Override
    public Errors heartbeat(HeartbeatRequestData request) {
        return classicRequests.heartbeat(request);
    }

    @Override
    public Optional<GroupHandover> handOver() {
        return classicRequests.handOver();
    }

    private GroupResult removeMembers(Set<String> memberIds, Consumer<Errors> reply) {
        return reconciler.removeMembers(memberIds, reply);
    }

    @Override
    public Optional<ConsumerGroupDescribeResponseData.DescribedGroup> consumerDescribe() {
        return Optional.of(new ConsumerGroupDescribeResponseData.DescribedGroup()
                .setGroupState(stateName())
                .setGroupEpoch(roster.epoch())
                .setAssignmentEpoch(roster.epoch())
                .setAssignorName(TargetAssignment.assignorOf(roster.members()).wireName())
                .setMembers(roster.members().stream()
                        .map(member -> ConsumerReplies.described(member, host.catalog()))
                        .toList()));
    }

    @Override
    public Errors validateOffsetFetch(@Nullable String memberId, int epoch) {
        return roster.validateOffsetFetch(memberId, epoch);
    }

    @Override
    public Errors validateOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        // A member that is being stored could fetch its offsets before this commit is.
        if (epoch < 0 && isEmpty() && !host.isWriting(CONSUMER_MEMBER)) {
            return Errors.NONE;
        }
        ConsumerMemberRecord member = roster.withId(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        if (epoch > 0 && member.progress().mayCommit(epoch, partitions.stream())) {
            return Errors.NONE;
        }
        return member.isClassic() ? Errors.ILLEGAL_GENERATION : Errors.STALE_MEMBER_EPOCH;
    }

    @Override
    public Errors validateTxnOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        boolean anonymous = epoch < 0 && memberId.isEmpty() && instanceId == null;
        return anonymous ? Errors.NONE : validateOffsetCommit(memberId, instanceId, epoch, partitions);
    }

    @Override
    public GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        return roster.leave(leavers, reply);
    }

    @Override
    public String groupType() {
        return "consumer";
    }

    @Override
    public String protocolType() {
        return "consumer";
    }

    @Override
    public String stateName() {
        if (isEmpty()) {
            return "Empty";
        }
        return roster.members().stream().allMatch(member -> member.progress().isReconciledTo(roster.epoch()))
                ? "Stable"
                : "Reconciling";
    }

    @Override
    public boolean isEmpty() {
        return roster.members().isEmpty();
    }

    @Override
    public long emptySinceMillis() {
        return roster.emptySinceMillis();
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        return Optional.of(targets.subscribedTopics(roster.members()));
    }
}
