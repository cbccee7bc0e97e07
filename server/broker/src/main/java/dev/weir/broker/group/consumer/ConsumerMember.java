package dev.weir.broker.group.consumer;

import dev.weir.broker.group.members.SlidingTimeout;
import dev.weir.broker.group.store.ConsumerMemberRecord;
import dev.weir.broker.group.store.MemberSubscription;
import dev.weir.log.PartitionId;
import dev.weir.log.loop.Loop;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One member, and its way towards its target. */
final class ConsumerMember {
    final String id;
    final SlidingTimeout session;
    final SlidingTimeout revocation;
    MemberSubscription subscription;
    int epoch;
    int previousEpoch;
    Set<PartitionId> target;
    final Map<PartitionId, Integer> held;
    Set<PartitionId> revoking;

    ConsumerMember(String id, ConsumerMemberRecord state, Loop loop, Consumer<ConsumerMember> expel) {
        this.id = id;
        this.session = new SlidingTimeout(loop, () -> expel.accept(this));
        this.revocation = new SlidingTimeout(loop, () -> expel.accept(this));
        this.subscription = state.subscription();
        this.epoch = state.epoch();
        this.previousEpoch = state.previousEpoch();
        this.target = state.target();
        this.held = new HashMap<>(state.held());
        this.revoking = state.revoking();
    }

    ConsumerMemberRecord toRecord() {
        return new ConsumerMemberRecord(id, subscription, epoch, previousEpoch, target, held, revoking);
    }

    /** What it is told to read. */
    List<PartitionId> assigned() {
        return held.keySet().stream()
                .filter(partition -> !revoking.contains(partition))
                .toList();
    }

    boolean hasReached(int groupEpoch) {
        return epoch == groupEpoch && revoking.isEmpty() && held.size() == target.size();
    }

    /** An old epoch passes only if the member can have missed one reply and nothing else. */
    boolean mayClaim(int claimedEpoch, Optional<Set<PartitionId>> owned) {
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

    /**
     * Takes the next step, and returns whether there was one.
     *
     * @param owned what the member says that it reads, if it says
     * @param heldByAnyone kept up to date here
     */
    boolean reconcile(int groupEpoch, Optional<Set<PartitionId>> owned, Set<PartitionId> heldByAnyone) {
        if (hasReached(groupEpoch) || mayStillRead(revoking, owned)) {
            return false;
        }
        boolean changed = !revoking.isEmpty() || epoch != groupEpoch;
        letGo(heldByAnyone);
        revoking = held.keySet().stream()
                .filter(partition -> !target.contains(partition))
                .collect(Collectors.toSet());
        if (mayStillRead(revoking, owned)) {
            revocation.expireIn(subscription.rebalanceTimeoutMillis());
            return true;
        }
        letGo(heldByAnyone);
        if (epoch != groupEpoch) {
            previousEpoch = epoch;
            epoch = groupEpoch;
        }
        for (PartitionId partition : target) {
            if (heldByAnyone.add(partition)) {
                held.put(partition, epoch);
                changed = true;
            }
        }
        return changed;
    }

    void letGo(Set<PartitionId> heldByAnyone) {
        revoking.forEach(held::remove);
        revoking.forEach(heldByAnyone::remove);
        revoking = Set.of();
        revocation.cancel();
    }

    private static boolean mayStillRead(Set<PartitionId> partitions, Optional<Set<PartitionId>> owned) {
        return !partitions.isEmpty()
                && owned.map(said -> !Collections.disjoint(said, partitions)).orElse(true);
    }
}
