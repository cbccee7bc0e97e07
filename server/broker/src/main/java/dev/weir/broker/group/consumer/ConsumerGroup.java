package dev.weir.broker.group.consumer;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.group.members.GroupMembers;
import dev.weir.broker.group.store.ConsumerMemberRecord;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one group. Each request is answered exactly once, possibly before its method returns. */
public final class ConsumerGroup implements GroupMembers {
    private final ConsumerHost host;
    private final ConsumerMembers roster;
    private final TargetAssignment targets;
    private final HeartbeatProcessor heartbeats;

    public ConsumerGroup(ConsumerHost host) {
        this.host = host;
        this.roster = new ConsumerMembers(host);
        this.targets = new TargetAssignment(roster, host.catalog());
        this.heartbeats = new HeartbeatProcessor(host, roster, targets);
    }

    public void restore(int epoch, long emptySinceMillis) {
        roster.epoch = epoch;
        roster.emptySinceMillis = emptySinceMillis;
    }

    public void restore(ConsumerMemberRecord member) {
        heartbeats.seat(member.memberId(), member);
    }

    public void heartbeat(HeartbeatRequestFields request, Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        ConsumerGroupHeartbeatResponseData answer = heartbeats.answer(request);
        roster.whenStored(error -> {
            ConsumerMember member = answer.memberId() == null ? null : roster.withId(answer.memberId());
            if (error == Errors.POLICY_VIOLATION && member != null) {
                // What could not be stored must not stay in memory either.
                heartbeats.expel(member);
                roster.whenStored(unused -> {});
            }
            reply.accept(error == Errors.NONE ? answer : ConsumerReplies.refusal(error));
        });
    }

    public ConsumerGroupDescribeResponseData.DescribedGroup describe() {
        return new ConsumerGroupDescribeResponseData.DescribedGroup()
                .setGroupState(stateName())
                .setGroupEpoch(roster.epoch)
                .setAssignmentEpoch(roster.epoch)
                .setAssignorName(targets.assignor().wireName())
                .setMembers(roster.members().stream()
                        .map(member -> ConsumerReplies.described(member, host.catalog()))
                        .toList());
    }

    /** Whether this member may read the group's offsets. Anybody who claims to be none may. */
    public Errors admitFetch(@Nullable String memberId, int epoch) {
        if (memberId == null && epoch < 0) {
            return Errors.NONE;
        }
        ConsumerMember member = memberId == null ? null : roster.withId(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return member.epoch == epoch ? Errors.NONE : Errors.STALE_MEMBER_EPOCH;
    }

    @Override
    public Errors admitCommit(String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        if (epoch < 0 && isEmpty()) {
            return Errors.NONE;
        }
        ConsumerMember member = roster.withId(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return epoch > 0 && member.mayCommit(epoch, partitions) ? Errors.NONE : Errors.STALE_MEMBER_EPOCH;
    }

    @Override
    public Errors admitTransactionalCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        boolean anonymous = epoch < 0 && memberId.isEmpty() && instanceId == null;
        return anonymous ? Errors.NONE : admitCommit(memberId, instanceId, epoch, partitions);
    }

    /** An administrator's removal of members. */
    @Override
    public void leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        var response = new LeaveGroupResponseData();
        for (MemberIdentity leaver : leavers) {
            ConsumerMember member = leaver.groupInstanceId() == null
                    ? roster.withId(leaver.memberId())
                    : roster.withInstance(leaver.groupInstanceId());
            Errors error = Errors.NONE;
            if (member == null) {
                error = Errors.UNKNOWN_MEMBER_ID;
            } else if (!leaver.memberId().isEmpty() && !leaver.memberId().equals(member.id)) {
                error = Errors.FENCED_INSTANCE_ID;
            } else {
                heartbeats.expel(member);
            }
            response.members()
                    .add(new MemberResponse()
                            .setMemberId(leaver.memberId())
                            .setGroupInstanceId(leaver.groupInstanceId())
                            .setErrorCode(error.code()));
        }
        roster.whenStored(error -> reply.accept(response.setErrorCode(error.code())));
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
        return roster.members().stream().allMatch(member -> member.hasReached(roster.epoch)) ? "Stable" : "Reconciling";
    }

    @Override
    public boolean isEmpty() {
        return roster.members().isEmpty();
    }

    @Override
    public boolean expectsMembers() {
        return false;
    }

    @Override
    public long emptySinceMillis() {
        return roster.emptySinceMillis;
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        return Optional.of(targets.subscribedTopics());
    }

    @Override
    public List<TableChange> removals() {
        return roster.removals();
    }

    @Override
    public void close() {
        invariant(isEmpty(), "a group with members was dropped");
        roster.forgetChanges();
    }
}
