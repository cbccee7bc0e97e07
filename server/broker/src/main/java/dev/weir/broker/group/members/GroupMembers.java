package dev.weir.broker.group.members;

import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** A group's membership, whichever protocol runs it. */
public interface GroupMembers {
    /** Of what one member says about itself, which the group keeps and stores. */
    int MAX_SUBSCRIPTION_BYTES = 1024 * 1024;

    /** {@code classic} or {@code consumer}. */
    String groupType();

    /** Empty if no member has ever joined. */
    String protocolType();

    /** As clients are shown it. */
    String stateName();

    boolean isEmpty();

    /** Whether somebody has been given a member id, and has yet to join with it. */
    boolean expectsMembers();

    /** When the last member went, by the wall clock; 0 if there never was one. */
    long emptySinceMillis();

    /** Empty if there is no telling which topics the members read. */
    Optional<Set<String>> subscribedTopics();

    /** Whether the sender may commit these partitions now. The epoch is a classic group's generation. */
    Errors admitCommit(String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions);

    /** A producer that names no member may always commit. One that does is checked, whatever the group is doing. */
    Errors admitTransactionalCommit(
            String memberId, @Nullable String instanceId, int epoch, Set<PartitionId> partitions);

    void leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply);

    /** The changes that take everything of it out of the table. */
    List<TableChange> removals();

    /** Cancels the alarms of an empty group that is being dropped. */
    void close();

    /** Answers the requests that are parked here, since the coordinator is moving. */
    default void sendAway() {}
}
