package dev.weir.broker.offsets;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.Retention;
import java.util.function.BooleanSupplier;

/** Has a lane drop, now and then, what its topics' retention and its producers' idle time allow. */
public record RetentionSweeper(
        Lane lane, Catalog catalog, BooleanSupplier catalogIsCurrent, long intervalMillis, long producerIdleMillis) {

    /** Callable from any thread. The sweeps end with the lane. */
    public void start() {
        new Sweeps(lane.loop(), lane::isOnline, intervalMillis, () -> {
                    if (catalogIsCurrent.getAsBoolean()) {
                        lane.expire(this::retentionOf, producerIdleMillis);
                    }
                })
                .start();
    }

    private Retention retentionOf(TopicId id) {
        Topic topic = catalog.topic(id);
        return topic == null ? Retention.FOREVER : topic.policy().retention();
    }
}
