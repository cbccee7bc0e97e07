package dev.weir.broker.group.store;

import dev.weir.log.PartitionId;
import java.util.Map;
import java.util.Set;

/**
 * A member of a consumer group.
 *
 * @param previousEpoch what it still says if it missed the reply that gave it its epoch
 * @param target what the assignor wants it to have
 * @param held what it may be reading, each with the epoch from which it has
 * @param revoking those of the held that it has been told to give up
 */
public record ConsumerMemberRecord(
        String memberId,
        MemberSubscription subscription,
        int epoch,
        int previousEpoch,
        Set<PartitionId> target,
        Map<PartitionId, Integer> held,
        Set<PartitionId> revoking) {}
