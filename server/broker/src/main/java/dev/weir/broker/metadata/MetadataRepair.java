package dev.weir.broker.metadata;

import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.LaneRepair;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a repair needs of a stopped node's metadata, and what that must regain from the other lanes if it has lost entries. */
public final class MetadataRepair {
    /** An id that was given twice would make one producer's batches look like another's repeats. */
    static final long PRODUCER_ID_MARGIN = 1_000_000_000;

    private final StoredMetadata stored;

    public MetadataRepair(LaneRepair metadataLane) {
        stored = StoredMetadata.read(metadataLane::forEachTableEntry);
    }

    public Set<PartitionId> partitionsIn(LaneId lane) {
        return stored.topics.stream()
                .filter(topic -> !topic.deleted())
                .flatMap(topic -> IntStream.range(0, topic.lanes().size())
                        .filter(index -> topic.lanes().get(index).equals(lane))
                        .mapToObj(index -> new PartitionId(topic.id(), index)))
                .collect(Collectors.toSet());
    }

    public Map<TopicId, String> topicNames() {
        return stored.topics.stream().collect(Collectors.toMap(TopicRecord::id, TopicRecord::name));
    }

    public boolean isCoordinator(LaneId lane) {
        return stored.laneOfSlot.contains(lane);
    }

    public boolean isOnlyOn(LaneId id, int node) {
        return stored.lanes.stream()
                .anyMatch(lane -> lane.id().equals(id) && lane.replicaNodeIds().equals(List.of(node)));
    }

    /**
     * Takes up every partition that the lanes hold. A topic whose name is lost is named after its id, and keeps its records
     * for ever. Every topic gets a version that no lane has seen, so that all are sent again.
     */
    public List<TableChange> changesToMatch(Map<LaneId, LaneRepair> lanes, int nodeId) {
        List<TableChange> changes = new ArrayList<>(stored.lanes.isEmpty() ? layoutOf(lanes, nodeId) : List.of());
        Map<TopicId, SortedMap<Integer, LaneId>> held = new LinkedHashMap<>();
        lanes.forEach((id, lane) -> lane.partitions()
                .forEach(partition -> held.computeIfAbsent(partition.topic(), unused -> new TreeMap<>())
                        .put(partition.index(), id)));
        long version = Math.max(
                stored.version,
                lanes.values().stream()
                        .mapToLong(LaneRepair::topicsVersion)
                        .max()
                        .orElse(0));
        List<TopicRecord> topics = new ArrayList<>(stored.topics);
        Set<TopicId> known = topicNames().keySet();
        held.keySet().stream()
                .filter(id -> !known.contains(id))
                .forEach(id -> topics.add(new TopicRecord(
                        id, 0, false, "recovered-" + id, 1, List.of(), Map.of("retention.ms", "-1"), TopicPast.PLAIN)));
        for (TopicRecord topic : topics) {
            List<LaneId> placed = new ArrayList<>(topic.lanes());
            held.getOrDefault(topic.id(), new TreeMap<>()).forEach((index, lane) -> {
                while (placed.size() <= index) {
                    placed.add(lane);
                }
            });
            changes.add(MetadataRecords.putTopic(topic.withLanes(++version, placed)));
        }
        changes.add(MetadataRecords.putMetadataVersion(version));
        changes.add(MetadataRecords.putProducerIds(stored.firstUnreservedProducerId + PRODUCER_ID_MARGIN));
        return changes;
    }

    /** Coordinator lanes come first. Their number follows from that of all lanes, unless the node has gained shards since. */
    private static List<TableChange> layoutOf(Map<LaneId, LaneRepair> lanes, int nodeId) {
        int count = lanes.keySet().stream().mapToInt(LaneId::number).max().orElse(0);
        int coordinators = Math.max(1, count / (LanePlanner.SHARDS_PER_COORDINATOR_LANE + 1));
        for (Map.Entry<LaneId, LaneRepair> lane : lanes.entrySet()) {
            if (lane.getValue().topicsVersion() > 0
                    || !lane.getValue().partitions().isEmpty()) {
                coordinators = Math.min(coordinators, lane.getKey().number() - 1);
            }
        }
        return LanePlanner.recordsOf(coordinators, Math.max(1, count - coordinators), nodeId);
    }
}
