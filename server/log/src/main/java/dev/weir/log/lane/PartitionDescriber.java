package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.partition.DescriptionFormat;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.log.partition.PartitionDescription.Summary;
import dev.weir.log.partition.PartitionLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a description of each tiered partition in the store, for a lane that this node leads and that owns the store. A partition
 * that has uploaded nothing has none, unless it is its topic's first.
 */
final class PartitionDescriber {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionDescriber.class);
    private static final int WRITES_PER_ROUND = 32;
    private static final long FIRST_LISTING_GAP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_LISTING_GAP_NANOS = TimeUnit.HOURS.toNanos(1);

    /** A partition that has moved stays described here while its new lane describes it. */
    private static final long HANDOVER_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Lane lane;
    private final LaneState state;
    private final SegmentArchive archive;
    private final StoreClaim claim;
    private final BackgroundExecutor clerks;

    /** What the store has, newest last. */
    private final Map<PartitionId, List<DescriptionName>> stored = new HashMap<>();

    /** Spares a partition that has not changed the cost of its fingerprint. */
    private final Map<PartitionId, Summary> verified = new HashMap<>();

    private final Map<PartitionId, Long> leftAtNanos = new HashMap<>();
    private @Nullable Function<TopicId, Optional<DescribedTopic>> topics;
    private long listAtNanos;
    private long listingGapNanos = FIRST_LISTING_GAP_NANOS;
    private boolean listed;
    private boolean busy;

    PartitionDescriber(Lane lane, LaneState state, SegmentArchive archive, StoreClaim claim) {
        this.lane = lane;
        this.state = state;
        this.archive = archive;
        this.claim = claim;
        clerks = new BackgroundExecutor(archive.maintenanceThreads(), lane.loop());
        listAtNanos = lane.loop().nowNanos();
    }

    /** The function gives the topics that are tiered. */
    void sweep(Function<TopicId, Optional<DescribedTopic>> topicOf) {
        topics = topicOf;
        startNext();
    }

    /** Whether the object must wait, because the description of its partition has yet to go. */
    boolean stillNames(ObjectName name) {
        ObjectName.Place place = name.place();
        return topics != null
                && place != null
                && isGone(place.partition())
                && (!listed || stored.containsKey(place.partition()));
    }

    private boolean isGone(PartitionId id) {
        PartitionLog partition = state.partition(id);
        return partition == null || partition.residence().isIncoming();
    }

    private void startNext() {
        if (busy || !lane.isOnline() || !claim.isConfirmed()) {
            return;
        }
        if (lane.loop().nowNanos() - listAtNanos >= 0) {
            busy = true;
            clerks.call(() -> archive.listDescriptions(lane.id()), this::takeListing, this::failed);
        } else if (!unwanted().isEmpty()) {
            busy = true;
            claim.checkBeforeDeleting(this::update);
        } else if (!outOfDate().isEmpty()) {
            busy = true;
            claim.check(this::update);
        }
    }

    /** Later listings find what a deposed leader has left, and what has vanished. */
    private void takeListing(List<DescriptionName> names) {
        busy = false;
        if (lane.mayAnswer()) {
            stored.clear();
            verified.clear();
            names.stream()
                    .sorted(DescriptionName.NEWEST_LAST)
                    .forEach(name -> stored.computeIfAbsent(name.partition(), unused -> new ArrayList<>())
                            .add(name));
            listed = true;
            listAtNanos = lane.loop().nowNanos() + listingGapNanos;
            listingGapNanos = Math.min(2 * listingGapNanos, LONGEST_LISTING_GAP_NANOS);
            startNext();
        }
    }

    /** The described partitions that were deleted, are no longer tiered, or have moved a while ago. */
    private List<PartitionId> unwanted() {
        long now = lane.loop().nowNanos();
        leftAtNanos.keySet().removeIf(id -> !isGone(id) || !stored.containsKey(id));
        Map<TopicId, Optional<DescribedTopic>> known = new HashMap<>();
        return stored.keySet().stream()
                .filter(id -> known.computeIfAbsent(id.topic(), requireNonNull(topics))
                                .isEmpty()
                        || (isGone(id) && now - leftAtNanos.computeIfAbsent(id, unused -> now) >= HANDOVER_NANOS))
                .toList();
    }

    /** One round's worth, with those first that were described longest ago, so that none waits for ever. */
    private Map<PartitionLog, Summary> outOfDate() {
        Map<TopicId, Optional<DescribedTopic>> known = new HashMap<>();
        List<Map.Entry<PartitionLog, Summary>> found = new ArrayList<>();
        state.partitionsOf(topic ->
                        known.computeIfAbsent(topic, requireNonNull(topics)).isPresent())
                .filter(PartitionLog::isServed)
                .filter(partition -> partition.id().index() == 0
                        || partition.uploadedEndOffset() > 0
                        || stored.containsKey(partition.id()))
                .forEach(partition -> {
                    Summary summary = Summary.of(
                            partition,
                            requireNonNull(known.get(partition.id().topic())).orElseThrow());
                    if (!isDescribed(partition.id(), summary)) {
                        found.add(Map.entry(partition, summary));
                    }
                });
        Map<PartitionLog, Summary> round = new LinkedHashMap<>();
        found.stream()
                .sorted(Comparator.comparingLong(
                        each -> describedIndexOf(each.getKey().id())))
                .limit(WRITES_PER_ROUND)
                .forEach(each -> round.put(each.getKey(), each.getValue()));
        return round;
    }

    private long describedIndexOf(PartitionId id) {
        List<DescriptionName> names = stored.get(id);
        return names == null ? 0 : names.get(names.size() - 1).index();
    }

    private boolean isDescribed(PartitionId id, Summary summary) {
        List<DescriptionName> names = stored.getOrDefault(id, List.of());
        if (!summary.equals(verified.get(id))
                && names.size() == 1
                && names.get(0).fingerprint() == summary.fingerprint()) {
            verified.put(id, summary);
        }
        return summary.equals(verified.get(id));
    }

    private void update(boolean owned) {
        if (!owned || !lane.mayAnswer()) {
            busy = false;
            return;
        }
        List<PartitionId> unwanted = unwanted();
        List<DescriptionName> removed = unwanted.stream()
                .flatMap(id -> requireNonNull(stored.get(id)).stream())
                .toList();
        Map<DescriptionName, PartitionDescription> written = new LinkedHashMap<>();
        outOfDate().forEach((partition, summary) -> {
            int epoch = partition.leaderEpochIn(lane.leaderEpoch());
            written.put(
                    new DescriptionName(
                            partition.id(), epoch, state.appliedIndex().value(), summary.fingerprint()),
                    PartitionDescription.of(partition, summary.topic(), state.topicsVersion(), epoch, lane.time()));
        });
        List<DescriptionName> superseded = written.keySet().stream()
                .flatMap(name -> stored.getOrDefault(name.partition(), List.of()).stream())
                .filter(name -> !written.containsKey(name))
                .toList();
        clerks.run(() -> store(removed, written, superseded), () -> updated(unwanted, written.keySet()), this::failed);
    }

    /** Blocks. Removing comes first, since a store that is full still allows that. */
    private void store(
            List<DescriptionName> removed,
            Map<DescriptionName, PartitionDescription> written,
            List<DescriptionName> superseded)
            throws IOException {
        archive.deleteDescriptions(lane.id(), removed);
        for (Map.Entry<DescriptionName, PartitionDescription> each : written.entrySet()) {
            archive.putDescription(lane.id(), each.getKey(), DescriptionFormat.encode(each.getValue()));
        }
        archive.deleteDescriptions(lane.id(), superseded);
    }

    private void updated(List<PartitionId> removed, Set<DescriptionName> written) {
        for (PartitionId id : removed) {
            stored.remove(id);
            verified.remove(id);
        }
        for (DescriptionName name : written) {
            stored.put(name.partition(), List.of(name));
            verified.remove(name.partition());
        }
        busy = false;
        if (written.size() == WRITES_PER_ROUND) {
            startNext();
        }
    }

    /** The store may have done some of it all the same. */
    private void failed(Throwable cause) {
        if (!(cause instanceof StoreUnavailableException)) {
            LOG.error("Cannot describe the partitions of {} in the object store", lane.id(), cause);
        }
        listAtNanos = lane.loop().nowNanos();
        busy = false;
    }
}
