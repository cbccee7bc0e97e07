package dev.weir.broker.metadata;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.log.LaneId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * The lanes other than the metadata lane, in rising order.
 *
 * @param laneOfSlot the coordinator lane of each of the {@link CoordinatorSlots}
 */
public record LaneLayout(List<LaneId> dataLanes, List<LaneId> coordinatorLanes, List<LaneId> laneOfSlot) {
    public LaneLayout {
        dataLanes = List.copyOf(dataLanes);
        coordinatorLanes = List.copyOf(coordinatorLanes);
        laneOfSlot = List.copyOf(laneOfSlot);
    }

    /** The lanes that must be on the disk of a lone node whose metadata lane has this table. */
    public static Set<LaneId> usedLanes(Consumer<BiConsumer<byte[], byte[]>> table) {
        StoredMetadata stored = StoredMetadata.read(table);
        Set<LaneId> used = new HashSet<>();
        stored.topics.stream().filter(topic -> !topic.deleted()).forEach(topic -> used.addAll(topic.lanes()));
        if (!used.isEmpty()) {
            used.addAll(stored.laneOfSlot);
        }
        return used;
    }
}
