package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Chooses lanes for new partitions: a topic is spread evenly, and what is left over goes to the emptiest lanes. */
final class PartitionPlacement {
    private record Candidate(LaneId lane, int ofTopic, int ofAllTopics) {}

    private static final Comparator<Candidate> BEST_FIRST = Comparator.comparingInt(Candidate::ofTopic)
            .thenComparingInt(Candidate::ofAllTopics)
            .thenComparingInt(candidate -> candidate.lane().number());

    private PartitionPlacement() {}

    /** Returns the lanes of all {@code count} partitions. Those that exist stay where they are. */
    static List<LaneId> extend(List<LaneId> existing, int count, List<LaneId> online, TopicIndex index) {
        Map<LaneId, Integer> ofTopic = new HashMap<>();
        existing.forEach(lane -> ofTopic.merge(lane, 1, Integer::sum));
        Queue<Candidate> candidates = new PriorityQueue<>(BEST_FIRST);
        online.forEach(
                lane -> candidates.add(new Candidate(lane, ofTopic.getOrDefault(lane, 0), index.partitionsOn(lane))));
        List<LaneId> lanes = new ArrayList<>(existing);
        while (lanes.size() < count) {
            Candidate best = candidates.remove();
            lanes.add(best.lane());
            candidates.add(new Candidate(best.lane(), best.ofTopic() + 1, best.ofAllTopics() + 1));
        }
        return lanes;
    }
}
