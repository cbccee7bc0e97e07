package dev.weir.broker.catalog;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * The coordinators of one kind that this node runs now, one for each coordinator lane that it leads.
 *
 * @param <C> a coordinator of groups, or of transactions
 */
public final class LocalCoordinators<C> {
    private final List<LaneId> laneOfSlot;
    private final Topology topology;
    private final Map<LaneId, C> running = new ConcurrentHashMap<>();

    public LocalCoordinators(List<LaneId> laneOfSlot, Topology topology) {
        invariant(laneOfSlot.size() == CoordinatorSlots.COUNT, "the slot map does not cover every slot");
        this.laneOfSlot = List.copyOf(laneOfSlot);
        this.topology = topology;
    }

    public void put(LaneId lane, C coordinator) {
        running.put(lane, coordinator);
    }

    public @Nullable C remove(LaneId lane) {
        return running.remove(lane);
    }

    public List<C> all() {
        return List.copyOf(running.values());
    }

    public @Nullable C of(String id) {
        return running.get(laneOf(id));
    }

    public @Nullable C in(LaneId lane) {
        return running.get(lane);
    }

    /** Those of every node. */
    public List<LaneId> lanes() {
        return laneOfSlot.stream().distinct().toList();
    }

    private LaneId laneOf(String id) {
        return laneOfSlot.get(CoordinatorSlots.of(id));
    }

    /** The node to which a client should go, or null if there is none just now. */
    public @Nullable NodeIdentity nodeOf(String id) {
        return nodeOf(laneOf(id));
    }

    private @Nullable NodeIdentity nodeOf(LaneId lane) {
        if (running.containsKey(lane)
                && (!topology.isClustered() || topology.lane(lane).hasLeader())) {
            return topology.self();
        }
        int leader = topology.lane(lane).leader();
        return leader == topology.self().nodeId() ? null : topology.node(leader);
    }

    /** For an id that has no coordinator here. */
    public Errors absenceOf(String id) {
        return nodeOf(id) == null ? Errors.COORDINATOR_NOT_AVAILABLE : Errors.NOT_COORDINATOR;
    }

    /** Whether every id has a coordinator on some node. */
    public boolean allAvailable() {
        return lanes().stream().allMatch(lane -> nodeOf(lane) != null);
    }
}
