package dev.weir.broker.metadata;

import dev.weir.broker.metadata.PartitionSpread.Place;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Chooses lanes for partitions: a topic is spread evenly, and what is left over goes where all topics have the fewest. */
final class PartitionPlacement {
    private PartitionPlacement() {}

    /** Returns the lanes of all {@code count} partitions. Those that exist stay where they are. */
    static List<LaneId> extend(List<LaneId> existing, int count, int factor, LaneChoice choice, TopicIndex index) {
        Map<LaneId, Place> places = new HashMap<>();
        Function<LaneId, Place> placeOf = lane -> places.computeIfAbsent(lane, id -> Place.of(id, choice.layout()));
        var ofTopic = new PartitionSpread();
        var ofAll = new PartitionSpread();
        existing.forEach(lane -> ofTopic.add(placeOf.apply(lane), 1));
        choice.factors().keySet().forEach(lane -> ofAll.add(placeOf.apply(lane), index.partitionsOn(lane)));
        List<Place> candidates = choice.onlineWith(factor).stream().map(placeOf).toList();
        Comparator<Place> bestFirst = ofTopic.emptiestFirst()
                .thenComparing(ofAll.emptiestFirst())
                .thenComparingInt(place -> place.lane().number());
        List<LaneId> lanes = new ArrayList<>(existing);
        while (lanes.size() < count) {
            Place best = Collections.min(candidates, bestFirst);
            lanes.add(best.lane());
            ofTopic.add(best, 1);
            ofAll.add(best, 1);
        }
        return lanes;
    }
}
