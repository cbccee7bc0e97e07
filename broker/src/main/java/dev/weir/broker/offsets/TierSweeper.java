package dev.weir.broker.offsets;

import dev.weir.broker.catalog.Catalog;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Replica;
import dev.weir.log.partition.TierPolicy;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Has a replica upload, evict and delete what its topics' settings ask: each second, or as often as retention if that is more. */
public record TierSweeper(
        Replica replica, Catalog catalog, BooleanSupplier catalogIsCurrent, long retentionIntervalMillis) {
    private static final long INTERVAL_MILLIS = 1000;

    /** Callable from any thread. The sweeps end with the replica. */
    public void start() {
        new Sweeps(replica.loop(), replica::isOnline, Math.min(INTERVAL_MILLIS, retentionIntervalMillis), () -> {
                    if (catalogIsCurrent.getAsBoolean()) {
                        replica.tier(this::policyOf);
                    }
                })
                .start();
    }

    private Optional<TierPolicy> policyOf(TopicId id) {
        return Optional.ofNullable(catalog.topic(id))
                .map(topic -> topic.policy().tier());
    }
}
