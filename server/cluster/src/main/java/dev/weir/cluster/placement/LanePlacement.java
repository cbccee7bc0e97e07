package dev.weir.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Places lanes on the nodes that can hold them: across racks first, and then evenly, among the lanes of each role and
 * replication factor. It moves no replica without need, so placing a placed layout changes nothing.
 */
public final class LanePlacement {
    private static final int DEFAULT_FACTOR = 3;
    private static final int LARGE_FACTOR = 5;

    private final Map<Integer, NodeRecord> nodes = new TreeMap<>();
    private final List<Draft> lanes = new ArrayList<>();
    private int lastNumber;

    private LanePlacement(ClusterLayout layout) {
        lastNumber = Math.max(
                layout.lastRemovedLane(),
                layout.lanes().get(layout.lanes().size() - 1).id().number());
        layout.hosts().forEach(node -> nodes.put(node.id(), node));
        int nodesBefore = requireNonNull(layout.lane(LaneId.METADATA)).replicationFactor();
        layout.lanes().stream()
                .filter(lane -> lane.role() != LaneRecord.Role.METADATA)
                .forEach(lane -> lanes.add(new Draft(lane, factorOf(lane, nodesBefore))));
    }

    /** How many replicas a topic has by default. Lanes of that factor are always there. */
    public static int defaultFactorOf(ClusterLayout layout) {
        return Math.min(DEFAULT_FACTOR, layout.hosts().size());
    }

    /** Whether the lane has lost its one node, and another is to go on with whatever it has of it. */
    public static boolean isBeingRescued(LaneRecord lane) {
        return lane.founding() && lane.replicationFactor() == 1 && lane.firstTerm() > 0;
    }

    /** What any node has of the lane so far then counts for nothing, unless the lane is being rescued. */
    public static LaneRecord foundedAnew(LaneRecord lane, List<Integer> nodes) {
        return lane.placedOn(nodes).withFounding(true, lane.firstTerm() + ReplicaStatus.TERMS_PER_FOUNDING);
    }

    /** Also founds the coordinator lanes if there are none, data lanes of each factor that has too few, and the pinned lanes that are needed. */
    public static ClusterLayout of(ClusterLayout layout, LaneNeeds needs) {
        if (layout.hosts().isEmpty()) {
            return layout;
        }
        LanePlacement placement = new LanePlacement(layout);
        needs.reorders().forEach(placement::reorder);
        // The lanes that hold data are spread before empty ones join them.
        placement.spreadReplicas();
        placement.found(needs.factors());
        placement.spreadReplicas();
        placement.balanceLeaders();
        needs.replicaLists().stream()
                .filter(nodeIds -> layout.pinnedTo(nodeIds) == null)
                .forEach(placement::foundPinned);
        List<LaneRecord> placed = placement.lanes.stream().map(Draft::placed).toList();
        return layout.withLanes(placed).with(placement.onEveryNode(requireNonNull(layout.lane(LaneId.METADATA))));
    }

    /** A node that is leaving keeps the metadata, by which it hands its other lanes over, but should not lead it. */
    private LaneRecord onEveryNode(LaneRecord metadata) {
        return metadata.placedOn(Stream.concat(metadata.replicaNodeIds().stream(), nodes.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(node -> !nodes.containsKey(node)))
                .toList());
    }

    /** Data lanes that were on every node of a cluster too small for the default grow with it. */
    private int factorOf(LaneRecord lane, int nodesBefore) {
        if (lane.role() == LaneRecord.Role.COORDINATOR) {
            return coordinatorFactor();
        }
        int factor = lane.replicationFactor();
        return Math.min(
                nodes.size(), factor == nodesBefore && lane.isStanding() ? Math.max(factor, DEFAULT_FACTOR) : factor);
    }

    /** Offsets and transactions must outlive as many failures as any topic's records do. */
    private int coordinatorFactor() {
        return nodes.size() >= LARGE_FACTOR ? LARGE_FACTOR : Math.min(DEFAULT_FACTOR, nodes.size());
    }

    private void found(Set<Integer> wantedFactors) {
        if (lanes.stream().noneMatch(lane -> lane.stored.role() == LaneRecord.Role.COORDINATOR)) {
            found(LaneRecord.Role.COORDINATOR, coordinatorFactor(), nodes.size());
        }
        Set<Integer> factors = new TreeSet<>(wantedFactors);
        factors.add(Math.min(DEFAULT_FACTOR, nodes.size()));
        lanes.stream()
                .filter(lane -> lane.stored.role() == LaneRecord.Role.DATA && lane.stored.isStanding())
                .forEach(lane -> factors.add(lane.factor));
        int shards = nodes.values().stream().mapToInt(NodeRecord::shards).min().orElseThrow();
        for (int factor : factors) {
            // Each node gets a replica for each of its shards, and as many to lead as any other.
            found(
                    LaneRecord.Role.DATA,
                    Math.min(factor, nodes.size()),
                    nodes.size() * ((shards + factor - 1) / factor));
        }
    }

    private void found(LaneRecord.Role role, int factor, int count) {
        for (long have = lanesOfKind(role, factor).count(); have < count; have++) {
            LaneId id = new LaneId(++lastNumber);
            lanes.add(new Draft(new LaneRecord(id, role, factor, List.of(), true, 0), factor));
        }
    }

    private boolean mayPinTo(List<Integer> nodeIds) {
        return nodes.keySet().containsAll(nodeIds)
                && nodeIds.stream()
                        .allMatch(node -> lanes.stream()
                                        .filter(lane -> lane.stored.pinned() && lane.replicas.contains(node))
                                        .count()
                                < LaneRecord.MOST_PINNED_ON_A_NODE);
    }

    private void reorder(LaneId id, List<Integer> nodeIds) {
        lanes.replaceAll(lane -> lane.stored.id().equals(id)
                        && !lane.stored.founding()
                        && lane.stored.isOnInAnyOrder(nodeIds)
                        && (lane.stored.pinned() || mayPinTo(nodeIds))
                ? new Draft(lane.stored.pinnedTo(nodeIds), nodeIds.size())
                : lane);
    }

    private void foundPinned(List<Integer> nodeIds) {
        if (mayPinTo(nodeIds)) {
            int factor = nodeIds.size();
            lanes.add(new Draft(
                    new LaneRecord(
                            new LaneId(++lastNumber), LaneRecord.Role.DATA, factor, nodeIds, true, 0, true, false),
                    factor));
        }
    }

    private Stream<Draft> lanesOfKind(LaneRecord.Role role, int factor) {
        return lanes.stream()
                .filter(lane -> lane.stored.role() == role && lane.factor == factor && lane.stored.isStanding());
    }

    private void spreadReplicas() {
        for (Draft lane : lanes) {
            while (lane.replicas.size() > lane.factor) {
                lane.replicas.remove(Collections.max(lane.replicas, lane.bestFirst()));
            }
            while (lane.replicas.size() < lane.factor) {
                lane.replicas.add(Collections.min(lane.others(), lane.bestFirst()));
            }
        }
        for (boolean moved = true; moved; ) {
            moved = lanes.stream().filter(Draft::isSpread).anyMatch(Draft::moveAReplica);
        }
    }

    private void balanceLeaders() {
        for (boolean moved = true; moved; ) {
            moved = lanes.stream()
                    .filter(Draft::isSpread)
                    .anyMatch(lane -> lane.passLeadership(lane.leads(lane.replicas.get(0)) - 2, new HashSet<>()));
        }
    }

    private final class Draft {
        final LaneRecord stored;
        final int factor;
        final List<Integer> replicas;

        Draft(LaneRecord stored, int factor) {
            this.stored = stored;
            this.factor = factor;
            // A node that is leaving may have the last copy, and can pass it on only once it leads.
            replicas = stored.replicaNodeIds().stream()
                    .filter(node -> nodes.containsKey(node) || isBeingRescued(stored))
                    .collect(Collectors.toCollection(ArrayList::new));
        }

        /** The first node of a lane that is being founded may have begun. */
        boolean mayMove() {
            return !stored.founding() || stored.replicaNodeIds().isEmpty();
        }

        /** Two founders would make two groups. */
        LaneRecord placed() {
            return mayMove() || stored.replicaNodeIds().get(0).equals(replicas.get(0))
                    ? stored.placedOn(replicas)
                    : foundedAnew(stored, replicas);
        }

        boolean isSpread() {
            return mayMove() && stored.isStanding();
        }

        List<Integer> others() {
            return nodes.keySet().stream()
                    .filter(node -> !replicas.contains(node))
                    .toList();
        }

        Comparator<Integer> bestFirst() {
            return Comparator.<Integer>comparingLong(node -> sharingRack(node, node))
                    .thenComparingLong(this::load)
                    .thenComparingLong(node -> lanes.stream()
                            .filter(lane -> lane.replicas.contains(node))
                            .count())
                    .thenComparing(Comparator.naturalOrder());
        }

        /** How many replicas, but for one, are in the node's rack. */
        private long sharingRack(int node, int except) {
            String rack = rackOf(node);
            return replicas.stream()
                    .filter(other -> other != except && rack != null && rack.equals(rackOf(other)))
                    .count();
        }

        private @Nullable String rackOf(int node) {
            return requireNonNull(nodes.get(node)).rack();
        }

        private long load(int node) {
            return lanesOfKind(stored.role(), factor)
                    .filter(lane -> lane.replicas.contains(node))
                    .count();
        }

        boolean moveAReplica() {
            for (int place = replicas.size() - 1; place >= 0; place--) {
                int from = replicas.get(place);
                for (int to : others()) {
                    long rackGain = sharingRack(from, from) - sharingRack(to, from);
                    if (rackGain > 0 || (rackGain == 0 && load(from) > load(to) + 1)) {
                        replicas.set(place, to);
                        return true;
                    }
                }
            }
            return false;
        }

        private long leads(int node) {
            return lanesOfKind(stored.role(), factor)
                    .filter(lane -> lane.replicas.get(0) == node)
                    .count();
        }

        /** Hands the lane to a node that leads at most so many, or to one that can hand another of its lanes on in turn. */
        boolean passLeadership(long most, Set<Integer> tried) {
            tried.add(replicas.get(0));
            for (int node : replicas.stream()
                    .sorted(Comparator.comparingLong(this::leads))
                    .toList()) {
                if (tried.add(node)
                        && (leads(node) <= most
                                || lanesOfKind(stored.role(), factor)
                                        .filter(lane -> lane.isSpread() && lane.replicas.get(0) == node)
                                        .toList()
                                        .stream()
                                        .anyMatch(lane -> lane.passLeadership(most, tried)))) {
                    Collections.swap(replicas, 0, replicas.indexOf(node));
                    return true;
                }
            }
            return false;
        }
    }
}
