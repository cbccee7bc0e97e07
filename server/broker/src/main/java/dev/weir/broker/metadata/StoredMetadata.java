package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigResource;

/** What the metadata lane's table holds. */
final class StoredMetadata {
    /** By rising number. */
    final List<LaneRecord> lanes = new ArrayList<>();
    /** By rising version. */
    final List<TopicRecord> topics = new ArrayList<>();

    final Map<ConfigResource, Map<String, String>> settings = new HashMap<>();

    final List<TableChange> access = new ArrayList<>();
    final List<NodeRecord> nodes = new ArrayList<>();
    List<LaneId> laneOfSlot = List.of();
    List<Integer> balancedNodeIds = List.of();
    int lastRemovedLane;
    long version;
    long firstUnreservedProducerId;

    ClusterLayout layout() {
        return new ClusterLayout(nodes, lanes, laneOfSlot, lastRemovedLane, balancedNodeIds);
    }

    static StoredMetadata read(Consumer<BiConsumer<byte[], byte[]>> table) {
        StoredMetadata stored = new StoredMetadata();
        table.accept((key, value) -> MetadataRecords.read(key, value, stored));
        stored.lanes.sort(Comparator.comparingInt(lane -> lane.id().number()));
        stored.topics.sort(Comparator.comparingLong(TopicRecord::version));
        return stored;
    }
}
