package dev.weir.broker.group.consumer;

import dev.weir.log.PartitionId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A member of a consumer group, and its way towards its target.
 *
 * @param previousEpoch what it still says if it missed the reply that gave it its epoch
 * @param target what the assignor wants it to have
 * @param held what it may be reading, each with the epoch from which it has
 * @param revoking those of the held that it has been told to give up
 */
record ConsumerMemberRecord(
        String memberId,
        MemberSubscription subscription,
        int epoch,
        int previousEpoch,
        Set<PartitionId> target,
        Map<PartitionId, Integer> held,
        Set<PartitionId> revoking) {

    boolean isClassic() {
        return subscription.classic() != null;
    }

    /** What it is told to read. */
    List<PartitionId> assigned() {
        return held.keySet().stream()
                .filter(partition -> !revoking.contains(partition))
                .toList();
    }

    boolean isReconciledTo(int groupEpoch) {
        return epoch == groupEpoch && revoking.isEmpty() && held.size() == target.size();
    }

    /** An old epoch passes only if the member can have missed one reply and nothing else. */
    boolean acceptsEpoch(int claimedEpoch, Optional<Set<PartitionId>> owned) {
        return claimedEpoch == epoch
                || (claimedEpoch == previousEpoch
                        && epoch > claimedEpoch
                        && owned.filter(held.keySet()::containsAll).isPresent());
    }

    /** A commit that set out before the latest epoch arrived is good for what the member has held all along (KIP-1251). */
    boolean mayCommit(int claimedEpoch, Set<PartitionId> partitions) {
        return claimedEpoch == epoch
                || (claimedEpoch < epoch
                        && partitions.stream()
                                .allMatch(partition -> held.getOrDefault(partition, epoch) <= claimedEpoch));
    }

    ConsumerMemberRecord withSubscription(MemberSubscription next) {
        return new ConsumerMemberRecord(memberId, next, epoch, previousEpoch, target, held, revoking);
    }

    ConsumerMemberRecord withTarget(Set<PartitionId> next) {
        return new ConsumerMemberRecord(memberId, subscription, epoch, previousEpoch, next, held, revoking);
    }

    /** A static member that has closed, and keeps what it was assigned. */
    ConsumerMemberRecord paused() {
        return new ConsumerMemberRecord(
                memberId,
                subscription,
                HeartbeatRequestFields.PAUSED_EPOCH,
                previousEpoch,
                target,
                heldWithout(revoking),
                Set.of());
    }

    /** The successor holds everything from this epoch, so that the former self can commit nothing. */
    ConsumerMemberRecord succeededBy(String successorId, int groupEpoch) {
        Map<PartitionId, Integer> inherited = new HashMap<>(held);
        inherited.replaceAll((partition, since) -> groupEpoch);
        return new ConsumerMemberRecord(successorId, subscription, 0, 0, target, inherited, revoking);
    }

    /**
     * The member after its next step, if there is one.
     *
     * @param owned what the member says that it reads, if it says
     */
    ConsumerMemberRecord reconcile(int groupEpoch, Optional<Set<PartitionId>> owned, Set<PartitionId> heldByAnyone) {
        if (isReconciledTo(groupEpoch) || mayStillRead(revoking, owned)) {
            return this;
        }
        Map<PartitionId, Integer> kept = heldWithout(revoking);
        Set<PartitionId> lost = kept.keySet().stream()
                .filter(partition -> !target.contains(partition))
                .collect(Collectors.toSet());
        if (mayStillRead(lost, owned)) {
            return new ConsumerMemberRecord(memberId, subscription, epoch, previousEpoch, target, kept, lost);
        }
        lost.forEach(kept::remove);
        for (PartitionId partition : target) {
            if (held.containsKey(partition) || !heldByAnyone.contains(partition)) {
                kept.putIfAbsent(partition, groupEpoch);
            }
        }
        return new ConsumerMemberRecord(
                memberId,
                subscription,
                groupEpoch,
                epoch == groupEpoch ? previousEpoch : epoch,
                target,
                kept,
                Set.of());
    }

    private Map<PartitionId, Integer> heldWithout(Set<PartitionId> released) {
        Map<PartitionId, Integer> kept = new HashMap<>(held);
        released.forEach(kept::remove);
        return kept;
    }

    private static boolean mayStillRead(Set<PartitionId> partitions, Optional<Set<PartitionId>> owned) {
        return !partitions.isEmpty()
                && owned.map(said -> !Collections.disjoint(said, partitions)).orElse(true);
    }
}
