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
import java.util.function.BiConsumer;

/** Adds up, by topic, where the bytes are of the tiered partitions that this node leads. */
public final class TierUsageCollector {
    private static final int PATIENCE_SECONDS = 10;

    private TierUsageCollector() {}

    /** Blocks. */
    public static Map<String, TierUsage> of(PartitionRouter router) {
        Map<String, TierUsage> usage = new ConcurrentSkipListMap<>();
        LaneScatter scatter = new LaneScatter();
        for (Topic topic : router.catalog().topics()) {
            visit(router, topic, scatter, (index, found) -> usage.merge(topic.name(), found, TierUsage::plus));
        }
        CompletableFuture<Map<String, TierUsage>> counted = new CompletableFuture<>();
        scatter.send(() -> counted.complete(usage));
        return counted.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    /** By partition. It does not block. */
    public static CompletableFuture<Map<Integer, TierUsage>> of(PartitionRouter router, Topic topic) {
        Map<Integer, TierUsage> usage = new ConcurrentSkipListMap<>();
        LaneScatter scatter = new LaneScatter();
        visit(router, topic, scatter, usage::put);
        CompletableFuture<Map<Integer, TierUsage>> counted = new CompletableFuture<>();
        scatter.send(() -> counted.complete(usage));
        return counted;
    }

    private static void visit(
            PartitionRouter router, Topic topic, LaneScatter scatter, BiConsumer<Integer, TierUsage> found) {
        for (int index = 0;
                topic.policy().tier() != null && index < topic.lanes().size();
                index++) {
            int number = index;
            if (router.byName(topic.name(), index) instanceof PartitionRoute.To route) {
                scatter.add(route, done -> {
                    PartitionLog partition = route.lane().partition(route.partition());
                    if (partition != null) {
                        found.accept(number, TierUsage.of(partition));
                    }
                    done.run();
                });
            }
        }
    }
}
