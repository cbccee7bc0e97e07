package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;

/**
 * The lanes other than the metadata lane, in rising order.
 *
 * @param laneOfSlot the coordinator lane of each of the {@link Slots}
 */
public record LaneLayout(List<LaneId> dataLanes, List<LaneId> coordinatorLanes, List<LaneId> laneOfSlot) {
    public LaneLayout {
        dataLanes = List.copyOf(dataLanes);
        coordinatorLanes = List.copyOf(coordinatorLanes);
        laneOfSlot = List.copyOf(laneOfSlot);
    }
}
