package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;

/**
 * The data lanes that new partitions may go to.
 *
 * @param factors the replication factor of every lane
 */
record LaneChoice(Map<LaneId, Integer> factors, List<LaneId> online, int nodes) {
    List<LaneId> onlineWith(int factor) {
        return online.stream().filter(lane -> factorOf(lane) == factor).toList();
    }

    int factorOf(LaneId lane) {
        return factors.getOrDefault(lane, 1);
    }
}
