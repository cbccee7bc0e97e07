package dev.weir.cluster.placement;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.log.LaneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Removes the data lanes that nothing needs: pinned ones that are empty, and those of a replication factor that no topic
 * has. A lane first stops taking partitions, so that none can be on its way in when it goes. For one thread.
 */
public final class LaneRetirement {
    /** Longer than a change waits for its lanes. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Catalog catalog;
    private final Function<LaneId, CompletableFuture<Boolean>> isVacant;
    private final Map<LaneId, Long> unneededSinceNanos = new HashMap<>();
    private final Map<LaneId, CompletableFuture<Boolean>> vacancies = new HashMap<>();
    private Set<LaneId> used = Set.of();
    private long usedAsOfVersion = -1;

    /** The function asks a lane whether it has let go of its last partition and its last object. */
    public LaneRetirement(Catalog catalog, Function<LaneId, CompletableFuture<Boolean>> isVacant) {
        this.catalog = catalog;
        this.isVacant = isVacant;
    }

    /** The catalog must show every change that was planned with an earlier layout. */
    public ClusterLayout step(ClusterLayout layout, LaneNeeds needs, long nowNanos) {
        int defaultFactor = LanePlacement.defaultFactorOf(layout);
        List<LaneRecord> optional = layout.lanes().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.DATA
                        && (!lane.isStanding() || lane.replicationFactor() != defaultFactor))
                .toList();
        Set<LaneId> unneeded = new HashSet<>();
        ClusterLayout next = layout;
        for (LaneRecord lane : optional) {
            if (needs.includes(lane) || isNeeded(lane, optional, defaultFactor)) {
                next = next.with(lane.withRetiring(false));
                continue;
            }
            unneeded.add(lane.id());
            long sinceNanos = unneededSinceNanos.computeIfAbsent(lane.id(), unused -> nowNanos);
            if (lane.retiring()
                    && (lane.founding() || isKnownVacant(lane.id(), nowNanos - sinceNanos > GRACE_NANOS, nowNanos))) {
                next = next.without(lane.id());
            } else if (nowNanos - sinceNanos > GRACE_NANOS) {
                next = next.with(lane.withRetiring(true));
            }
        }
        unneededSinceNanos.keySet().retainAll(unneeded);
        vacancies.keySet().retainAll(unneeded);
        return next;
    }

    private boolean isNeeded(LaneRecord lane, List<LaneRecord> optional, int defaultFactor) {
        return lane.pinned()
                ? used().contains(lane.id())
                : lane.replicationFactor() == defaultFactor
                        || optional.stream()
                                .anyMatch(other -> !other.pinned()
                                        && other.replicationFactor() == lane.replicationFactor()
                                        && used().contains(other.id()));
    }

    private Set<LaneId> used() {
        long version = catalog.version();
        if (version != usedAsOfVersion) {
            usedAsOfVersion = version;
            used = new HashSet<>();
            for (Topic topic : catalog.topics()) {
                used.addAll(topic.lanes());
                topic.moves().underWay().values().forEach(move -> used.add(move.target()));
            }
        }
        return used;
    }

    /** After a no, the lane is asked again a grace period later. */
    private boolean isKnownVacant(LaneId lane, boolean mayAsk, long nowNanos) {
        if (mayAsk) {
            unneededSinceNanos.put(lane, nowNanos);
            vacancies.put(lane, isVacant.apply(lane).exceptionally(failure -> false));
        }
        CompletableFuture<Boolean> answer = vacancies.get(lane);
        return answer != null && answer.getNow(false);
    }
}
