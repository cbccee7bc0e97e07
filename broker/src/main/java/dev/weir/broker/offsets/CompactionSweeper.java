package dev.weir.broker.offsets;

import dev.weir.broker.catalog.Catalog;
import dev.weir.log.TopicId;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.lane.Lane;
import java.util.Optional;

/** Has a lane look, now and then, for partitions to compact. Their topics' settings are read afresh each time. */
public record CompactionSweeper(Lane lane, Catalog catalog, long intervalMillis, int maxKeyBytes) {

    /** Callable from any thread. The sweeps end with the lane. */
    public void start() {
        new Sweeps(lane, intervalMillis, () -> lane.compact(this::policyOf, maxKeyBytes)).start();
    }

    private Optional<CompactionPolicy> policyOf(TopicId id) {
        return Optional.ofNullable(catalog.topic(id))
                .map(topic -> topic.policy().compaction());
    }
}
