package dev.weir.broker.audit;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a repair of a data directory does.
 *
 * @param damage each names a file
 * @param consequences what else is lost or changed, in sentences
 * @param lanes those that it writes anew
 * @param leftToCluster damaged lanes that other nodes hold too
 */
public record RepairPlan(
        List<String> damage,
        List<Loss> losses,
        List<String> consequences,
        Set<Integer> lanes,
        Set<Integer> leftToCluster) {
    /** The last offset is null if nothing says how far the partition had come. */
    public record Loss(
            String topic,
            int partition,
            long firstOffset,
            @Nullable Long lastOffset,
            String fate) {}
}
