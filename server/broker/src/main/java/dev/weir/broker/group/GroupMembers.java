package dev.weir.broker.group;

import static org.apache.kafka.common.requests.ConsumerGroupHeartbeatRequest.JOIN_GROUP_MEMBER_EPOCH;

import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.message.ConsumerGroupDescribeResponseData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;
import org.apache.kafka.common.message.DescribeGroupsResponseData;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * A group's membership, of whichever {@link GroupKind}. A kind overrides the requests that it serves, and the defaults
 * answer those of other protocols as Kafka does. Each request is answered exactly once.
 */
public interface GroupMembers {
    /** Of what one member says about itself, which the group keeps and stores. */
    int MAX_SUBSCRIPTION_BYTES = 1024 * 1024;

    /** Applies a record of one of the kind's types, in any order at a start. The key is positioned after the group id. */
    void replay(byte type, FieldReader key, byte @Nullable [] value);

    /** Such as {@code classic} or {@code consumer}. */
    String groupType();

    /** Empty if no member has ever joined. */
    String protocolType();

    /** As clients are shown it. */
    String stateName();

    boolean isEmpty();

    /** Whether somebody has been given a member id, and has yet to join with it. */
    default boolean expectsMembers() {
        return false;
    }

    /** False if the group's progress is kept elsewhere. Such a group neither expires nor becomes one of another kind. */
    default boolean commitsOffsets() {
        return true;
    }

    /** The topics in which the group has progress other than commits. */
    default Set<TopicId> sharedTopics() {
        return Set.of();
    }

    /** Deletes an empty group. The removal takes the group's own record and its offsets, and nothing else. */
    default GroupResult delete(Consumer<Errors> refuse, Supplier<GroupResult> removal) {
        return removal.get();
    }

    /** Removes what an empty group has stored beside its own record and its offsets. */
    default List<TableChange> remainderRemovals() {
        return List.of();
    }

    /** When the last member went, by the wall clock; 0 if there never was one. */
    long emptySinceMillis();

    /** Empty if there is no telling which topics the members read. */
    Optional<Set<String>> subscribedTopics();

    /** Whether the sender may commit these partitions now. The epoch is a classic group's generation. */
    Errors validateOffsetCommit(String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions);

    /** A producer that names no member may always commit. One that does is checked, whatever the group is doing. */
    Errors validateTxnOffsetCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions);

    /** Whether the sender may read the group's offsets. */
    default Errors validateOffsetFetch(@Nullable String memberId, int epoch) {
        return Errors.NONE;
    }

    GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply);

    default GroupResult join(
            JoinGroupRequestData request, RequestOrigin origin, Consumer<JoinGroupResponseData> reply) {
        return GroupResult.respond(
                reply,
                new JoinGroupResponseData()
                        .setErrorCode(Errors.INCONSISTENT_GROUP_PROTOCOL.code())
                        .setMemberId(request.memberId()));
    }

    default GroupResult sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        return GroupResult.respond(reply, new SyncGroupResponseData().setErrorCode(Errors.UNKNOWN_MEMBER_ID.code()));
    }

    default Errors heartbeat(HeartbeatRequestData request) {
        return Errors.UNKNOWN_MEMBER_ID;
    }

    default Optional<DescribeGroupsResponseData.DescribedGroup> describe() {
        return Optional.empty();
    }

    /** A member whose group was dropped after its session ran out gets the error that makes it join again. */
    default GroupResult consumerHeartbeat(
            ConsumerGroupHeartbeatRequestData request,
            RequestOrigin origin,
            Consumer<ConsumerGroupHeartbeatResponseData> reply) {
        boolean joins = request.memberEpoch() == JOIN_GROUP_MEMBER_EPOCH;
        Errors error = joins ? Errors.GROUP_ID_NOT_FOUND : Errors.UNKNOWN_MEMBER_ID;
        String advice =
                "The group has members that use the %s protocol, and not as plain consumers. Stop them all before any uses group.protocol=consumer.";
        return GroupResult.respond(
                reply,
                new ConsumerGroupHeartbeatResponseData()
                        .setErrorCode(error.code())
                        .setErrorMessage(joins ? advice.formatted(groupType()) : error.message()));
    }

    default Optional<ConsumerGroupDescribeResponseData.DescribedGroup> consumerDescribe() {
        return Optional.empty();
    }

    /** Empty unless another kind could take the members over as they are now. */
    default Optional<GroupHandover> handOver() {
        return Optional.empty();
    }

    /** What to do once the members of another kind have been taken over. */
    default GroupResult afterTakeOver() {
        return GroupResult.NONE;
    }

    /** Cancels the timeouts of an empty membership that is being dropped. */
    default void close() {}

    /** Answers the requests that are parked here, since the coordinator is moving. */
    default void onResign() {}
}
