package dev.weir.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.PartitionSpread;
import dev.weir.broker.metadata.PartitionSpread.Place;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.partition.PartitionWeight;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds the moves that even out each topic over nodes, racks and lanes, then the number of partitions that each node leads, and
 * then their load. Every move makes one of these better and no earlier one worse, so planning for the result finds nothing more.
 */
public final class RebalancePlan {
    /** Load is evened out only while two nodes differ by more than this share of the busier one's, and by more than these bytes. */
    private static final int LOAD_TOLERANCE_PERCENT = 20;

    private static final long LOAD_TOLERANCE_BYTES = 100_000;
    private static final int SWAP_CANDIDATES = 64;
    private static final int MOST_SWAPS = 100;

    public record Move(Topic topic, int index, Place from, Place to, PartitionWeight load) {}

    private final Map<LaneId, Place> places = new HashMap<>();
    private final Map<Integer, List<Place>> standingByFactor = new HashMap<>();
    private final Set<LaneId> pinned = new HashSet<>();
    private final PartitionSpread ofAll = new PartitionSpread();
    private final List<Partition> movable = new ArrayList<>();
    private final Map<Integer, Long> loadByNode = new TreeMap<>();

    private RebalancePlan(ClusterLayout layout) {
        for (LaneRecord lane : layout.lanes()) {
            Place place = Place.of(lane.id(), layout);
            places.put(lane.id(), place);
            if (lane.pinned()) {
                pinned.add(lane.id());
            } else if (lane.role() == LaneRecord.Role.DATA && lane.isStanding()) {
                standingByFactor
                        .computeIfAbsent(lane.replicationFactor(), unused -> new ArrayList<>())
                        .add(place);
            }
        }
        layout.hosts().forEach(node -> loadByNode.put(node.id(), 0L));
    }

    /**
     * Topics that are moving already stay as they are.
     *
     * @param takesPinned whether topics with partitions that an operator has assigned are evened out too
     */
    public static List<Move> of(
            ClusterLayout layout,
            Collection<Topic> topics,
            Map<PartitionId, PartitionWeight> loads,
            boolean takesPinned) {
        var plan = new RebalancePlan(layout);
        topics.stream().sorted(Comparator.comparing(Topic::name)).forEach(topic -> plan.add(topic, loads, takesPinned));
        // The smallest are the cheapest to move.
        plan.movable.sort(Comparator.comparingLong(partition -> partition.load.sizeBytes()));
        plan.evenOutCounts();
        for (int swaps = 0; swaps < MOST_SWAPS && plan.swapForLoad(); ) {
            swaps++;
        }
        return plan.movable.stream()
                .filter(partition -> !partition.place.equals(partition.origin))
                .map(partition ->
                        new Move(partition.topic, partition.index, partition.origin, partition.place, partition.load))
                .sorted(Comparator.comparing((Move move) -> move.topic().name()).thenComparingInt(Move::index))
                .toList();
    }

    private void add(Topic topic, Map<PartitionId, PartitionWeight> loads, boolean takesPinned) {
        if (!places.keySet().containsAll(topic.lanes())) {
            return;
        }
        boolean mayMove = topic.moves().underWay().isEmpty()
                && (takesPinned || topic.lanes().stream().noneMatch(pinned::contains));
        var ofTopic = new PartitionSpread();
        for (int index = 0; index < topic.lanes().size(); index++) {
            var partition = new Partition(
                    topic,
                    index,
                    ofTopic,
                    requireNonNull(places.get(topic.lanes().get(index))),
                    loads.getOrDefault(new PartitionId(topic.id(), index), PartitionWeight.NONE));
            partition.count(1);
            if (mayMove && standingByFactor.containsKey(partition.place.nodes().size())) {
                movable.add(partition);
            }
        }
    }

    private void evenOutCounts() {
        for (boolean moved = true; moved; ) {
            moved = false;
            for (Partition partition : movable) {
                partition.count(-1);
                Comparator<Place> needed = partition.ofTopic.emptiestFirst().thenComparingInt(ofAll::leadersOn);
                Place best = Collections.min(
                        requireNonNull(
                                standingByFactor.get(partition.place.nodes().size())),
                        needed.thenComparing(ofAll.emptiestFirst()));
                if (needed.compare(best, partition.place) < 0) {
                    partition.place = best;
                    moved = true;
                }
                partition.count(1);
            }
        }
    }

    /** Lets a busy partition of the busiest node change places with a quiet one of the quietest. */
    private boolean swapForLoad() {
        var busiest = Collections.max(loadByNode.entrySet(), Map.Entry.comparingByValue());
        var quietest = Collections.min(loadByNode.entrySet(), Map.Entry.comparingByValue());
        long gap = busiest.getValue() - quietest.getValue();
        if (gap <= Math.max(LOAD_TOLERANCE_BYTES, busiest.getValue() * LOAD_TOLERANCE_PERCENT / 100)) {
            return false;
        }
        Comparator<Partition> quietFirst = Comparator.comparingLong(Partition::rate);
        List<Partition> quiet = ledBy(quietest.getKey()).sorted(quietFirst).toList();
        for (Partition busy : ledBy(busiest.getKey())
                .sorted(quietFirst.reversed())
                .limit(SWAP_CANDIDATES)
                .toList()) {
            Optional<Partition> partner = quiet.stream()
                    .filter(other ->
                            other.rate() < busy.rate() && busy.rate() - other.rate() < gap && busy.maySwapWith(other))
                    .min(Comparator.comparingLong(other -> Math.abs(gap - 2 * (busy.rate() - other.rate()))));
            if (partner.isPresent()) {
                Place left = busy.place;
                busy.moveTo(partner.get().place);
                partner.get().moveTo(left);
                return true;
            }
        }
        return false;
    }

    private Stream<Partition> ledBy(int node) {
        return movable.stream()
                .filter(partition -> partition.place.leader() == node && !pinned.contains(partition.place.lane()));
    }

    private final class Partition {
        final Topic topic;
        final int index;
        final PartitionSpread ofTopic;
        final Place origin;
        final PartitionWeight load;
        Place place;

        Partition(Topic topic, int index, PartitionSpread ofTopic, Place origin, PartitionWeight load) {
            this.topic = topic;
            this.index = index;
            this.ofTopic = ofTopic;
            this.origin = origin;
            this.load = load;
            place = origin;
        }

        long rate() {
            return load.bytesPerSecond();
        }

        void count(int sign) {
            ofTopic.add(place, sign);
            ofAll.add(place, sign);
            loadByNode.computeIfPresent(place.leader(), (node, sum) -> sum + sign * rate());
        }

        void moveTo(Place next) {
            count(-1);
            place = next;
            count(1);
        }

        boolean maySwapWith(Partition other) {
            return place.nodes().size() == other.place.nodes().size()
                    && (topic.id().equals(other.topic.id()) || (isAsEvenIn(other.place) && other.isAsEvenIn(place)));
        }

        private boolean isAsEvenIn(Place other) {
            ofTopic.add(place, -1);
            boolean isAsEven = ofTopic.emptiestFirst().compare(other, place) <= 0;
            ofTopic.add(place, 1);
            return isAsEven;
        }
    }
}
