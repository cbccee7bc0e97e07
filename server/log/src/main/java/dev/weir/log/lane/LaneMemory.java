package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.RecordWeigher.Weight;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.share.DeliveryStates;
import dev.weir.log.table.TableChange;
import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts a replica's state against the node's budget, and tells its leader what still fits. It only watches commands being
 * applied, so replicas with different budgets stay alike. Call it on the lane's loop.
 */
final class LaneMemory implements StateWatcher {
    /** As with table records, these allow for the copies that a checkpoint makes. */
    private static final long PRODUCER_BYTES = 700;

    private static final long SEGMENT_BYTES = 800;
    private static final long ABORTED_TRANSACTION_BYTES = 500;

    /** Of a record or a partition that has gone, which the lane remembers until its next checkpoint. */
    private static final long REMOVAL_BYTES = 300;

    private static final long MOST_REMOVAL_BYTES = 8 * 1024 * 1024;

    /** A partition with fewer producers still takes new ones after a flood of them elsewhere. */
    private static final int CROWD = 16;

    private static final long EVICTION_PAUSE_NANOS = 1_000_000_000;

    private final LaneId lane;
    private final StateBudget budget;
    private final StateBudget.Account account;
    private final Function<byte[], byte @Nullable []> table;
    private final Runnable checkpoint;

    /** The partition that a command is changing, and how it was counted. */
    private @Nullable PartitionLog changing;

    private long producersBefore;
    private long segmentBytesBefore;
    private long shareBytesBefore;

    private long removalBytes;
    private boolean wantsProducersGone;
    private OptionalLong evictedNanos = OptionalLong.empty();

    LaneMemory(LaneId lane, LaneState state, StateBudget budget, Runnable checkpoint) {
        this.checkpoint = checkpoint;
        this.lane = lane;
        this.budget = budget;
        account = budget.openAccountOf(lane);
        table = state::tableEntry;
        state.forEachTableEntry((key, value) -> recordChanged(key, null, value));
        state.partitions()
                .forEach(partition -> addToAccount(
                        partition.producerCount(),
                        segmentBytesOf(partition),
                        partition.shares().heapBytes()));
        state.watchState(this);
    }

    @Override
    public void recordChanged(byte[] key, byte @Nullable [] before, byte @Nullable [] after) {
        removalBytes += after == null ? REMOVAL_BYTES + 2L * key.length : 0;
        Weight old = weigh(key, before);
        Weight next = weigh(key, after);
        Weight either = next != null ? next : old;
        if (either != null) {
            account.add(either.kind(), bytesOf(next) - bytesOf(old));
        }
    }

    @Override
    public void partitionChanging(PartitionLog partition) {
        accountForChangedPartition();
        changing = partition;
        producersBefore = partition.producerCount();
        segmentBytesBefore = segmentBytesOf(partition);
        shareBytesBefore = partition.shares().heapBytes();
    }

    @Override
    public void partitionDropped(PartitionLog partition) {
        accountForChangedPartition();
        removalBytes += REMOVAL_BYTES;
        addToAccount(
                -partition.producerCount(),
                -segmentBytesOf(partition),
                -partition.shares().heapBytes());
    }

    /** Call it once a command has been applied, and counted towards the next checkpoint. */
    void applied() {
        accountForChangedPartition();
        // Removals take so little journal that they could fill the heap before a checkpoint was due.
        if (removalBytes > Math.min(MOST_REMOVAL_BYTES, budget.limitBytes() / 64)) {
            removalBytes = 0;
            checkpoint.run();
        }
    }

    private void accountForChangedPartition() {
        if (changing != null) {
            addToAccount(
                    changing.producerCount() - producersBefore,
                    segmentBytesOf(changing) - segmentBytesBefore,
                    changing.shares().heapBytes() - shareBytesBefore);
            changing = null;
        }
    }

    private void addToAccount(long producers, long segmentBytes, long shareBytes) {
        account.add(StateKind.COMMITS, shareBytes);
        account.add(StateKind.PRODUCERS, producers * PRODUCER_BYTES);
        account.add(StateKind.SEGMENTS, segmentBytes);
    }

    private static long segmentBytesOf(PartitionLog partition) {
        return partition.segments().size() * SEGMENT_BYTES + partition.aborted().size() * ABORTED_TRANSACTION_BYTES;
    }

    /** Returns null if the batch does not fit, and otherwise what to run once its append has ended. */
    @Nullable
    Runnable reserveFor(ByteBuffer batch, PartitionLog partition, long nowMillis) {
        BatchHeader header = new BatchHeader(batch, batch.position());
        long producerId = header.producerId();
        Segment active = partition.activeSegment();
        boolean beginsTransaction = header.isTransactional() && !partition.isHeldBackBy(producerId);
        boolean beginsSegment = active == null || !active.accepts(header, nowMillis, partition.rollPolicy());
        if ((beginsTransaction || beginsSegment) && !budget.admitsSegments(beginsTransaction)) {
            return null;
        } else if (producerId < 0 || partition.knowsProducer(producerId)) {
            return () -> {};
        }
        wantsProducersGone |= budget.isTightBecauseOf(StateKind.PRODUCERS);
        GrowthPriority growth = partition.producerCount() < CROWD ? GrowthPriority.NEW : GrowthPriority.BULK;
        return budget.admits(StateKind.PRODUCERS, PRODUCER_BYTES, growth)
                ? reserve(Map.of(StateKind.PRODUCERS, PRODUCER_BYTES))
                : null;
    }

    /** Likewise for a write to the table. One that takes no more room always fits. */
    @Nullable
    Runnable reserveFor(List<TableChange> changes) {
        Map<StateKind, Long> growth = new EnumMap<>(StateKind.class);
        boolean addsRecords = false;
        for (TableChange change : changes) {
            Weight old = weigh(change.key(), table.apply(change.key()));
            Weight next = weigh(change.key(), change.value());
            Weight either = next != null ? next : old;
            if (either != null && bytesOf(next) != bytesOf(old)) {
                growth.merge(either.kind(), bytesOf(next) - bytesOf(old), Long::sum);
                addsRecords |= old == null && !either.isBrief();
            }
        }
        growth.values().removeIf(bytes -> bytes <= 0);
        for (Map.Entry<StateKind, Long> more : growth.entrySet()) {
            if (!budget.admits(
                    more.getKey(),
                    more.getValue(),
                    addsRecords ? GrowthPriority.ofNew(more.getValue()) : GrowthPriority.ONGOING)) {
                return null;
            }
        }
        return reserve(growth);
    }

    /** Likewise for a share group that is new to a partition. */
    @Nullable
    Runnable reserveForShareGroup(String groupId) {
        long bytes = DeliveryStates.heapBytesOf(groupId);
        return budget.admits(StateKind.COMMITS, bytes, GrowthPriority.NEW)
                ? reserve(Map.of(StateKind.COMMITS, bytes))
                : null;
    }

    private Runnable reserve(Map<StateKind, Long> growth) {
        growth.forEach(account::add);
        return () -> growth.forEach((kind, bytes) -> account.add(kind, -bytes));
    }

    private @Nullable Weight weigh(byte[] key, byte @Nullable [] value) {
        return value == null ? null : budget.weigher().weigh(lane, key, value);
    }

    private static long bytesOf(@Nullable Weight weight) {
        return weight == null ? 0 : weight.bytes();
    }

    /** While producers make memory short, each is forgotten once it has most likely given up retrying. */
    long producerIdleMillis(long configuredMillis) {
        return budget.isTightBecauseOf(StateKind.PRODUCERS)
                ? Math.min(configuredMillis, PartitionLog.PRODUCER_RETRY_MILLIS)
                : configuredMillis;
    }

    /** Whether newcomers need the room of idle producers before the next sweep. It says so at most once a second. */
    boolean takeEvictionRequest(Loop loop) {
        if (!wantsProducersGone
                || (evictedNanos.isPresent() && loop.nowNanos() - evictedNanos.getAsLong() < EVICTION_PAUSE_NANOS)) {
            return false;
        }
        wantsProducersGone = false;
        evictedNanos = OptionalLong.of(loop.nowNanos());
        return true;
    }

    void close() {
        account.close();
    }
}
