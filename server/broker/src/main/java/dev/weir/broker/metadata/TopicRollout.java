package dev.weir.broker.metadata;

import dev.weir.broker.api.ResponseGather;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.partition.Residence;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.table.StateTable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Takes stored topic changes the rest of the way: to the data lanes, and then into the catalog. */
final class TopicRollout {
    private final StateTable table;
    private final PublishedCatalog catalog;
    private final Map<LaneId, LaneFeed> feeds = new LinkedHashMap<>();
    /** Deleted topics whose records are still stored, for the sake of lanes that may not have heard. */
    private final Set<TopicRecord> tombstones = new LinkedHashSet<>();

    private final ProducerIds producerIds;

    /** A producer that is older than the last deletion, or than this start, may be in mid-sequence for a new topic. */
    private long firstStrictProducerId;

    private Supplier<ClusterLayout> layout = () -> ClusterLayout.EMPTY;
    private Consumer<TopicId> onTopicDeleted = unused -> {};

    TopicRollout(StateTable table, PublishedCatalog catalog, ProducerIds producerIds) {
        this.producerIds = producerIds;
        firstStrictProducerId = producerIds.next();
        this.table = table;
        this.catalog = catalog;
    }

    void connect(Map<LaneId, TopicHost> dataLanes, Consumer<TopicId> deletionListener) {
        addMissing(dataLanes);
        onTopicDeleted = deletionListener;
    }

    void addMissing(Map<LaneId, TopicHost> dataLanes) {
        feeds.keySet().removeIf(layout.get()::hasRemoved);
        dataLanes.forEach(
                (lane, host) -> feeds.computeIfAbsent(lane, unused -> new LaneFeed(lane, host, table.loop())));
    }

    void follow(Supplier<ClusterLayout> ofCluster) {
        layout = ofCluster;
    }

    boolean hasUnconfirmedOnlineLane() {
        return feeds.values().stream().anyMatch(feed -> feed.isOnline() && !feed.hasConfirmed(Long.MAX_VALUE));
    }

    LaneChoice laneChoice() {
        return new LaneChoice(
                feeds.values().stream().collect(Collectors.toMap(LaneFeed::lane, LaneFeed::replicationFactor)),
                feeds.values().stream()
                        .filter(LaneFeed::isOnline)
                        .map(LaneFeed::lane)
                        .toList(),
                layout.get());
    }

    /** The records must be in rising version order. */
    void deliverAndPublish(List<TopicRecord> records, Runnable done) {
        deliver(records, () -> {
            for (TopicRecord record : records) {
                catalog.publish(record);
                if (record.deleted()) {
                    firstStrictProducerId = producerIds.next();
                    tombstones.add(record);
                    onTopicDeleted.accept(record.id());
                }
            }
            forgetConfirmedTombstones();
            done.run();
        });
    }

    private void deliver(List<TopicRecord> records, Runnable done) {
        if (records.stream().anyMatch(TopicRecord::deleted)) {
            firstStrictProducerId = producerIds.next();
        }
        records.forEach(record -> enqueue(record, feeds));
        ResponseGather delivered = new ResponseGather(done);
        for (LaneFeed feed : feeds.values()) {
            delivered.addPart();
            feed.flush(delivered::partDone);
        }
        delivered.seal();
    }

    /** The records must be all that are stored, in rising version order. The lane is offline, so nothing is on its way. */
    void resendAllTo(LaneId lane, List<TopicRecord> records) {
        LaneFeed feed = feeds.get(lane);
        if (feed != null) {
            feed.clear();
            firstStrictProducerId = producerIds.next();
            records.forEach(record -> enqueue(record, Map.of(lane, feed)));
        }
    }

    private void enqueue(TopicRecord record, Map<LaneId, LaneFeed> to) {
        RollPolicy rollPolicy = catalog.policyOf(record).rollPolicy();
        record.residences().forEach((lane, residences) -> {
            LaneFeed feed = to.get(lane);
            if (feed != null) {
                List<Integer> partitions = record.deleted() ? List.of() : List.copyOf(residences.keySet());
                residences.values().removeIf(residence -> record.deleted() || residence.equals(Residence.ORIGINAL));
                feed.add(new TopicUpdate(
                        record.version(), record.id(), partitions, rollPolicy, firstStrictProducerId, residences));
            }
        });
    }

    private void forgetConfirmedTombstones() {
        List<TopicRecord> confirmed =
                tombstones.stream().filter(this::isConfirmedEverywhere).toList();
        if (confirmed.isEmpty()) {
            return;
        }
        confirmed.forEach(tombstones::remove);
        table.writeToFreeSpace(
                confirmed.stream()
                        .map(record -> MetadataRecords.removeTopic(record.id()))
                        .toList(),
                outcome -> {
                    if (outcome != ProposalOutcome.APPLIED) {
                        tombstones.addAll(confirmed);
                    }
                });
    }

    private boolean isConfirmedEverywhere(TopicRecord record) {
        Set<LaneId> holders = Set.copyOf(record.lanes());
        // Any other lane that has no feed has been removed.
        return record.residences().keySet().stream().allMatch(lane -> {
            LaneFeed feed = feeds.get(lane);
            return feed == null
                    ? !holders.contains(lane) || layout.get().hasRemoved(lane)
                    : feed.hasConfirmed(record.version());
        });
    }
}
