package dev.weir.broker.group.streams;

import static dev.weir.broker.stored.CoordinatorRecordTypes.STREAMS_MEMBER;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupMembers;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.StreamsGroupDescribeResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The membership of one application. All of it is stored, apart from the timeouts and the offsets that members report. */
final class StreamsGroup implements GroupMembers {
    private final Group host;
    private final StreamsMembers roster;
    private final TaskReconciler reconciler;
    private final StreamsHeartbeats heartbeats;

    StreamsGroup(Group host) {
        this.host = host;
        this.roster = new StreamsMembers(host, this::removeMembers);
        this.reconciler = new TaskReconciler(host, roster);
        this.heartbeats = new StreamsHeartbeats(host, roster, reconciler);
    }

    @Override
    public void replay(byte type, FieldReader key, byte @Nullable [] value) {
        roster.replay(type, key, value);
    }

    @Override
    public List<TableChange> remainderRemovals() {
        return List.of(TableChange.remove(StreamsGroupRecords.topologyKey(host.groupId())));
    }

    GroupResult streamsHeartbeat(StreamsHeartbeat request, Consumer<HeartbeatAnswer> reply) {
        return heartbeats.heartbeat(request, reply);
    }

    StreamsGroupDescribeResponseData.DescribedGroup streamsDescribe() {
        return new StreamsDescription(roster, roster.layout()).group().setGroupState(stateName());
    }

    private GroupResult removeMembers(Set<String> memberIds, Consumer<Errors> reply) {
        return reconciler.removeMembers(memberIds, null, reply);
    }

    @Override
    public GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        return roster.leave(leavers, reply);
    }

    @Override
    public Errors validateOffsetFetch(@Nullable String memberId, int epoch) {
        return roster.validateOffsetFetch(memberId, epoch);
    }

    @Override
    public Errors validateOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        // A member that is being stored could fetch its offsets before this commit is.
        if (epoch < 0 && isEmpty() && !host.isWriting(STREAMS_MEMBER)) {
            return Errors.NONE;
        }
        StreamsMember member = roster.withId(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return epoch > 0
                        && member.progress()
                                .mayCommit(epoch, partitions.stream().map(this::readerOf))
                ? Errors.NONE
                : Errors.STALE_MEMBER_EPOCH;
    }

    private Task readerOf(PartitionId partition) {
        Topic topic = host.catalog().topic(partition.topic());
        return roster.layout().readerOf(topic == null ? "" : topic.name(), partition.index());
    }

    @Override
    public Errors validateTxnOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions) {
        boolean anonymous = epoch < 0 && memberId.isEmpty() && instanceId == null;
        return anonymous ? Errors.NONE : validateOffsetCommit(memberId, instanceId, epoch, partitions);
    }

    @Override
    public String groupType() {
        return "streams";
    }

    @Override
    public String protocolType() {
        return "streams";
    }

    @Override
    public String stateName() {
        if (isEmpty()) {
            return "Empty";
        } else if (roster.layout().obstacle().isPresent()) {
            return "NotReady";
        }
        TaskAssignor.Goal assigned = roster.group().assigned();
        if (assigned == null || !assigned.taskCounts().equals(roster.layout().taskCounts())) {
            return "Assigning";
        }
        return roster.members().stream()
                        .allMatch(member ->
                                member.progress().isReconciledTo(roster.group().epoch()))
                ? "Stable"
                : "Reconciling";
    }

    @Override
    public boolean isEmpty() {
        return roster.members().isEmpty();
    }

    @Override
    public long emptySinceMillis() {
        return roster.group().emptySinceMillis();
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        return Optional.of(isEmpty() ? Set.of() : roster.layout().inputs());
    }
}
