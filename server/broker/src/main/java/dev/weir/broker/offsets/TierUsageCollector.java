package dev.weir.broker.offsets;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.LaneScatter;
import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TierUsage;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;

/** Adds up, by topic, where the bytes are of the tiered partitions that this node leads. */
public final class TierUsageCollector {
    private static final int PATIENCE_SECONDS = 10;

    private TierUsageCollector() {}

    /** Blocks. */
    public static Map<String, TierUsage> of(PartitionRouter router) {
        Map<String, TierUsage> usage = new ConcurrentSkipListMap<>();
        LaneScatter scatter = new LaneScatter();
        for (Topic topic : router.catalog().topics()) {
            for (int index = 0;
                    topic.policy().tier() != null && index < topic.lanes().size();
                    index++) {
                if (router.byName(topic.name(), index) instanceof PartitionRoute.To route) {
                    scatter.add(route, done -> {
                        PartitionLog partition = route.lane().partition(route.partition());
                        if (partition != null) {
                            usage.merge(topic.name(), TierUsage.of(partition), TierUsage::plus);
                        }
                        done.run();
                    });
                }
            }
        }
        CompletableFuture<Map<String, TierUsage>> counted = new CompletableFuture<>();
        scatter.send(() -> counted.complete(usage));
        return counted.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }
}
