package dev.weir.broker.metadata;

import dev.weir.log.table.TableChange;
import dev.weir.log.table.TableCopy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The best copy of a cluster's metadata, which may lack the last changes that the cluster made. */
public final class SurvivingMetadata {
    /** A lane ignores a change whose version it has passed. */
    private static final long VERSION_MARGIN = 1_000_000_000;

    private final StoredMetadata stored;

    public SurvivingMetadata(TableCopy table) {
        stored = StoredMetadata.read(table::forEach);
    }

    public ClusterLayout layout() {
        return stored.layout();
    }

    /** By name. */
    public List<TopicRecord> topics() {
        return stored.topics.stream()
                .filter(topic -> !topic.deleted())
                .sorted(Comparator.comparing(TopicRecord::name))
                .toList();
    }

    /** What it must write before it goes on alone. Every topic gets a version that no lane has seen, so all are sent again. */
    public List<TableChange> changesToGoOnWith(ClusterLayout next) {
        long version = stored.version + VERSION_MARGIN;
        List<TableChange> changes = new ArrayList<>(List.of(
                MetadataRecords.putMetadataVersion(version + stored.topics.size()),
                MetadataRecords.putProducerIds(stored.firstUnreservedProducerId + MetadataRepair.PRODUCER_ID_MARGIN)));
        changes.addAll(layout().changesTo(next));
        for (TopicRecord topic : stored.topics) {
            changes.add(MetadataRecords.putTopic(topic.withLanes(++version, topic.lanes())));
        }
        return changes;
    }
}
