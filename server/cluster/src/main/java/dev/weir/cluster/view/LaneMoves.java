package dev.weir.cluster.view;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.log.LaneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Counts the lanes that go from some nodes to others. Safe to use from any thread. */
public final class LaneMoves {
    private final int self;

    /** The nodes that each lane was on when it was last in place. */
    private final Map<LaneId, Set<Integer>> placed = new HashMap<>();

    private long completed;

    public LaneMoves(int self) {
        this.self = self;
    }

    /** Call it with each view. */
    public synchronized void observe(ClusterView view) {
        for (LaneRecord lane : view.layout().lanes()) {
            if (lane.founding()) {
                placed.remove(lane.id());
            } else if (view.isInPlace(lane)) {
                Set<Integer> nodes = Set.copyOf(lane.replicaNodeIds());
                Set<Integer> before = placed.put(lane.id(), nodes);
                if (before != null
                        && !before.equals(nodes)
                        && view.lane(lane.id()).leader() == self) {
                    completed++;
                }
            }
        }
    }

    public synchronized ClusterFigures.Moves in(ClusterView view) {
        long underWay = view.layout().lanes().stream()
                .filter(lane -> !lane.founding() && view.leader(lane.id()) != null && !view.isInPlace(lane))
                .count();
        return new ClusterFigures.Moves(underWay, completed);
    }
}
