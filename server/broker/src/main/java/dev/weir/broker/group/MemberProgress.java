package dev.weir.broker.group;

import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One member's way towards the work that the coordinator wants it to have. It gives up what it must lose, takes the group's
 * epoch, and then gets what others have let go of.
 *
 * @param <T> a piece of work, such as a partition
 * @param previousEpoch what it still says if it missed the reply that gave it its epoch
 * @param target what the assignor wants it to have
 * @param held what it may be working on, each with the epoch from which it has
 * @param revoking those of the held that it has been told to give up
 */
public record MemberProgress<T>(int epoch, int previousEpoch, Set<T> target, Map<T, Integer> held, Set<T> revoking) {
    /** That of a static member that has closed, and means to come back. */
    public static final int PAUSED_EPOCH = -2;

    public static <T> MemberProgress<T> towards(Set<T> target) {
        return new MemberProgress<>(0, 0, target, Map.of(), Set.of());
    }

    /** What it is told to work on. */
    public List<T> assigned() {
        return held.keySet().stream().filter(work -> !revoking.contains(work)).toList();
    }

    public boolean isPaused() {
        return epoch == PAUSED_EPOCH;
    }

    public boolean isReconciledTo(int groupEpoch) {
        return epoch == groupEpoch && revoking.isEmpty() && held.size() == target.size();
    }

    /** Whether its next step depends on other members. */
    public boolean waitsForOthers(int groupEpoch) {
        return revoking.isEmpty() && !isReconciledTo(groupEpoch);
    }

    /** An old epoch passes only if the member can have missed one reply and nothing else. */
    public boolean acceptsEpoch(int claimedEpoch, Optional<Set<T>> owned) {
        return claimedEpoch == epoch
                || (claimedEpoch == previousEpoch
                        && epoch > claimedEpoch
                        && owned.filter(held.keySet()::containsAll).isPresent());
    }

    /** A commit that set out before the latest epoch arrived is good for what the member has held all along (KIP-1251). */
    public boolean mayCommit(int claimedEpoch, Stream<T> committed) {
        return claimedEpoch == epoch
                || (claimedEpoch < epoch && committed.allMatch(work -> held.getOrDefault(work, epoch) <= claimedEpoch));
    }

    public MemberProgress<T> withTarget(Set<T> next) {
        return new MemberProgress<>(epoch, previousEpoch, next, held, revoking);
    }

    /** It keeps what it was assigned. */
    public MemberProgress<T> paused() {
        return new MemberProgress<>(PAUSED_EPOCH, previousEpoch, target, heldWithout(revoking), Set.of());
    }

    /** The successor holds everything from this epoch, so that the former self can commit nothing. */
    public MemberProgress<T> inheritedAt(int groupEpoch) {
        Map<T, Integer> inherited = new HashMap<>(held);
        inherited.replaceAll((work, since) -> groupEpoch);
        return new MemberProgress<>(0, 0, target, inherited, revoking);
    }

    /**
     * The member after its next step, if there is one.
     *
     * @param owned what the member says that it works on, if it says
     * @param isFree whether the other members leave it free to begin a piece of its target
     */
    public MemberProgress<T> reconcile(int groupEpoch, Optional<Set<T>> owned, Predicate<T> isFree) {
        if (isReconciledTo(groupEpoch) || mayStillWorkOn(revoking, owned)) {
            return this;
        }
        Map<T, Integer> kept = heldWithout(revoking);
        Set<T> lost =
                kept.keySet().stream().filter(work -> !target.contains(work)).collect(Collectors.toSet());
        if (mayStillWorkOn(lost, owned)) {
            return new MemberProgress<>(epoch, previousEpoch, target, kept, lost);
        }
        lost.forEach(kept::remove);
        for (T work : target) {
            if (held.containsKey(work) || isFree.test(work)) {
                kept.putIfAbsent(work, groupEpoch);
            }
        }
        return new MemberProgress<>(groupEpoch, epoch == groupEpoch ? previousEpoch : epoch, target, kept, Set.of());
    }

    public void writeTo(FieldWriter out, BiConsumer<FieldWriter, T> work) {
        out.int32(epoch)
                .int32(previousEpoch)
                .list(target, work)
                .list(held.entrySet(), (to, entry) -> {
                    work.accept(to, entry.getKey());
                    to.int32(entry.getValue());
                })
                .list(revoking, work);
    }

    public static <T> MemberProgress<T> readFrom(FieldReader in, Function<FieldReader, T> work) {
        return new MemberProgress<>(
                in.int32(),
                in.int32(),
                new HashSet<>(in.list(work)),
                in.list(from -> Map.entry(work.apply(from), from.int32())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                new HashSet<>(in.list(work)));
    }

    private Map<T, Integer> heldWithout(Set<T> released) {
        Map<T, Integer> kept = new HashMap<>(held);
        released.forEach(kept::remove);
        return kept;
    }

    private static <T> boolean mayStillWorkOn(Set<T> work, Optional<Set<T>> owned) {
        return !work.isEmpty()
                && owned.map(said -> !Collections.disjoint(said, work)).orElse(true);
    }
}
