package dev.weir.broker.metadata;

import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.table.TableChange;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The metadata of a lone node that begins with the topics of a lost cluster. */
public final class AdoptedMetadata {
    /** More than any cluster gives out, and few enough that JSON's numbers hold the ids exactly. */
    private static final long PRODUCER_IDS_PER_MILLISECOND = 1000;

    private final int nodeId;
    private final int coordinatorLanes;
    private final int dataLanes;

    /** It has the lanes that a first start with these settings would found. */
    public AdoptedMetadata(Settings nodeSettings, int nodeId) {
        int shards = nodeSettings.get(NodeSettings.SHARDS);
        this.nodeId = nodeId;
        dataLanes = shards > 0 ? shards : Runtime.getRuntime().availableProcessors();
        coordinatorLanes = Math.max(1, dataLanes / LanePlanner.SHARDS_PER_COORDINATOR_LANE);
    }

    /** Of every role. */
    public List<LaneId> lanes() {
        return IntStream.rangeClosed(0, coordinatorLanes + dataLanes)
                .mapToObj(LaneId::new)
                .toList();
    }

    public boolean holdsData(LaneId lane) {
        return lane.number() > coordinatorLanes;
    }

    /** It depends on no other topic, so an adoption that is repeated finds the objects that it has copied. */
    public LaneId laneOf(PartitionId partition) {
        return new LaneId(1
                + coordinatorLanes
                + (Math.floorMod(partition.topic().low(), dataLanes) + partition.index()) % dataLanes);
    }

    /** The lanes must begin at the term or later. Throws {@link SettingsException} for a setting that this release does not know. */
    public List<TableChange> recordsOf(Map<TopicId, DescribedTopic> topics, int firstTerm, long nowMillis) {
        List<TableChange> records = new ArrayList<>(LanePlanner.recordsOf(coordinatorLanes, dataLanes, nodeId));
        for (LaneId lane : lanes().stream().filter(this::holdsData).toList()) {
            records.add(MetadataRecords.putLane(
                    new LaneRecord(lane, LaneRecord.Role.DATA, 1, List.of(nodeId), false, firstTerm)));
        }
        long version = 0;
        for (Map.Entry<TopicId, DescribedTopic> each : topics.entrySet()) {
            DescribedTopic topic = each.getValue();
            List<LaneId> placed = IntStream.range(0, topic.partitions())
                    .mapToObj(index -> laneOf(new PartitionId(each.getKey(), index)))
                    .toList();
            records.add(MetadataRecords.putTopic(new TopicRecord(
                    each.getKey(),
                    ++version,
                    false,
                    topic.name(),
                    1,
                    placed,
                    TopicDefaults.check(topic.settings()),
                    TopicPast.TIERED)));
        }
        records.add(MetadataRecords.putMetadataVersion(version));
        // Producers of the lost cluster may still be running, and that one may have been adopted too.
        records.add(MetadataRecords.putProducerIds(nowMillis * PRODUCER_IDS_PER_MILLISECOND));
        return records;
    }
}
