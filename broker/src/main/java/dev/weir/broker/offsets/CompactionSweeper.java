package dev.weir.broker.offsets;

import dev.weir.broker.catalog.Catalog;
import dev.weir.log.TopicId;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.lane.Replica;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Has a replica look, now and then, for partitions to compact. Their topics' settings are read afresh each time. */
public record CompactionSweeper(
        Replica replica, Catalog catalog, BooleanSupplier catalogIsCurrent, long intervalMillis, int maxKeyBytes) {

    /** Callable from any thread. The sweeps end with the replica. */
    public void start() {
        new Sweeps(replica.loop(), replica::isOnline, intervalMillis, () -> {
                    if (catalogIsCurrent.getAsBoolean()) {
                        replica.compact(this::policyOf, maxKeyBytes);
                    }
                })
                .start();
    }

    private Optional<CompactionPolicy> policyOf(TopicId id) {
        return Optional.ofNullable(catalog.topic(id))
                .map(topic -> topic.policy().compaction());
    }
}
