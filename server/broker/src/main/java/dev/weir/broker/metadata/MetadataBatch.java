package dev.weir.broker.metadata;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.broker.access.store.AccessState;
import dev.weir.log.LaneId;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.table.TableChange;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The changes of one batch. They enter the index at once, so that each request sees those before it. */
final class MetadataBatch {
    /** For the whole cluster, since every node keeps the metadata of every partition. */
    private static final int MAX_PARTITIONS = 100_000;

    private final TopicIndex index;
    private final LaneChoice lanes;
    private final List<TopicRecord> records = new ArrayList<>();
    private final Deque<Runnable> undo = new ArrayDeque<>();
    private final List<TableChange> accessChanges = new ArrayList<>();
    private final StateBudget budget;
    private final boolean peersAreUpgraded;
    private long addedBytes;
    private AccessState access;
    private long version;

    MetadataBatch(
            TopicIndex index,
            LaneChoice lanes,
            AccessState access,
            long version,
            StateBudget budget,
            boolean peersAreUpgraded) {
        this.peersAreUpgraded = peersAreUpgraded;
        this.budget = budget;
        this.access = access;
        this.index = index;
        this.lanes = lanes;
        this.version = version;
    }

    TopicIndex topics() {
        return index;
    }

    /** By rising version. */
    List<TopicRecord> records() {
        return records;
    }

    AccessState access() {
        return access;
    }

    /** How many stored records the batch changes. */
    int size() {
        return records.size() + accessChanges.size();
    }

    long version() {
        return version;
    }

    long nextVersion() {
        return version + 1;
    }

    LaneChoice lanes() {
        return lanes;
    }

    /** The assignments are empty unless a client has named nodes. A lone node ignores them, since it has no choice. */
    ApiError checkRoomFor(int partitions, int factor, List<List<Integer>> assignments) {
        if (isPinning(assignments)) {
            for (List<Integer> nodeIds : Set.copyOf(assignments)) {
                LaneId lane = lanes.pinnedTo(nodeIds);
                if (lane == null || !lanes.online().contains(lane)) {
                    return LaneChoice.noLaneOn(nodeIds);
                }
            }
        } else if (lanes.onlineWith(factor).isEmpty()) {
            return new ApiError(
                    Errors.KAFKA_STORAGE_ERROR,
                    lanes.nodes() == 1
                            ? "Every data lane is offline. See the broker's log."
                            : "No lane with " + factor + " replica(s) has a leader. See weir cluster status.");
        }
        if (partitions > MAX_PARTITIONS - index.partitionCount()) {
            String message = "The cluster has %s partitions and may have %s, so it cannot take %s more."
                    .formatted(index.partitionCount(), MAX_PARTITIONS, partitions);
            return new ApiError(Errors.POLICY_VIOLATION, message);
        }
        return ApiError.NONE;
    }

    private boolean isPinning(List<List<Integer>> assignments) {
        return !assignments.isEmpty() && !lanes.layout().nodes().isEmpty();
    }

    List<LaneId> placePartitions(List<LaneId> existing, int count, int factor, List<List<Integer>> assignments) {
        if (isPinning(assignments)) {
            return Stream.concat(
                            existing.stream(),
                            assignments.stream().map(nodeIds -> requireNonNull(lanes.pinnedTo(nodeIds))))
                    .toList();
        }
        return PartitionPlacement.extend(existing, count, factor, lanes, index);
    }

    ApiError checkReadableByPeers(TopicRecord record) {
        TopicRecord old = index.find(record.id());
        return peersAreUpgraded
                ? ApiError.NONE
                : NewerSettings.refuseAdded(old == null ? Map.of() : old.overrides(), record.overrides());
    }

    /** Asked for each topic, since the table would refuse the whole batch. */
    boolean hasMemoryFor(TopicRecord record) {
        long more = growthBy(record);
        return more <= 0
                || budget.admits(
                        StateKind.TOPICS,
                        addedBytes + more,
                        index.find(record.id()) == null
                                ? GrowthPriority.ofNew(addedBytes + more)
                                : GrowthPriority.ONGOING);
    }

    private long growthBy(TopicRecord record) {
        TopicRecord old = index.find(record.id());
        return MetadataWeights.of(record) - (old == null ? 0 : MetadataWeights.of(old));
    }

    void put(TopicRecord record) {
        invariant(record.version() == nextVersion(), "a topic change skipped or reused a version");
        version = record.version();
        records.add(record);
        addedBytes += growthBy(record);
        TopicRecord old = index.find(record.id());
        TopicRecord next = record.deleted() ? null : record;
        index.replace(old, next);
        undo.push(() -> index.replace(next, old));
    }

    void changeAccess(List<TableChange> changes) {
        version++;
        accessChanges.addAll(changes);
        access = access.with(changes);
    }

    List<TableChange> changes() {
        List<TableChange> changes = new ArrayList<>(accessChanges);
        records.forEach(record -> changes.add(MetadataRecords.putTopic(record)));
        changes.add(MetadataRecords.putMetadataVersion(version));
        return changes;
    }

    void rollBack() {
        undo.forEach(Runnable::run);
    }
}
