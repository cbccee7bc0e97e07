package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The lanes that a cluster must have before a change can be planned.
 *
 * @param factors of lanes that are spread over all nodes
 * @param replicaLists of lanes that are pinned
 * @param reorders lanes to be pinned to their own nodes in another order, which spares their partitions a copy
 */
public record LaneNeeds(Set<Integer> factors, Set<List<Integer>> replicaLists, Map<LaneId, List<Integer>> reorders) {
    public static final LaneNeeds NONE = new LaneNeeds(Set.of(), Set.of());

    public LaneNeeds(Set<Integer> factors, Set<List<Integer>> replicaLists) {
        this(factors, replicaLists, Map.of());
    }

    static LaneNeeds ofFactor(int factor, ClusterLayout layout) {
        return factor <= layout.hosts().size() ? new LaneNeeds(Set.of(factor), Set.of()) : NONE;
    }

    static LaneNeeds pinnedTo(Collection<List<Integer>> replicaLists) {
        return new LaneNeeds(Set.of(), new LinkedHashSet<>(replicaLists));
    }

    public static LaneNeeds ofAll(Stream<LaneNeeds> parts) {
        var all = new LaneNeeds(new TreeSet<>(), new LinkedHashSet<>(), new LinkedHashMap<>());
        parts.forEach(part -> {
            all.factors.addAll(part.factors);
            all.reorders.putAll(part.reorders);
            all.replicaLists.addAll(part.replicaLists);
        });
        return all;
    }

    public boolean includes(LaneRecord lane) {
        return lane.pinned()
                ? replicaLists.contains(lane.replicaNodeIds())
                : factors.contains(lane.replicationFactor());
    }
}
