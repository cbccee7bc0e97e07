package dev.weir.broker.offsetstopic;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.route.DerivedPartition;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import dev.weir.log.partition.EpochEnd;
import dev.weir.log.partition.VisibleOffsetMonitor;
import dev.weir.log.segment.DerivedRead;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.AbortedIndex;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One coordinator lane as a partition, for one term. Its log is built for the first reader and dropped after the last. Each log
 * begins with every current record, at offsets above all that were ever served, so to a reader that returns the old log seems
 * to have been compacted away. The offsets of a term begin at the term times 2^40, so that none needs to be stored.
 */
final class OffsetsPartition implements DerivedPartition {
    /** How long a reader may be away, and still miss no tombstone. */
    static final long IDLE_MILLIS = 300_000;

    private static final int OFFSET_BITS_OF_A_TERM = 40;
    private static final long CHECK_MILLIS = 10_000;
    private static final long MOST_EARLY_BYTES = 1 << 20;

    private final Lane lane;
    private final Catalog catalog;
    private final VisibleOffsetMonitor monitor = new VisibleOffsetMonitor();
    private final StateBudget.Account account;
    private final long beganNanos;

    /** Those from the beginning of the term, for the last leader's readers, which have yet to find this one. */
    private final List<GroupRecord> earlyTombstones = new ArrayList<>(0);

    private long earlyBytes;
    private @Nullable CompactedRecords log;
    private long nextOffset;
    private long usedNanos;
    private Loop.@Nullable Alarm idleCheck;

    OffsetsPartition(Lane lane, Catalog catalog) {
        this.lane = lane;
        this.catalog = catalog;
        account = lane.budget().openAccount();
        nextOffset = firstOffsetOf(lane.leaderEpoch());
        beganNanos = lane.loop().nowNanos();
        usedNanos = beganNanos;
    }

    private static long firstOffsetOf(long term) {
        return term << OFFSET_BITS_OF_A_TERM;
    }

    Lane lane() {
        return lane;
    }

    void onTableChanged(List<TableChange> changes) {
        CompactedRecords open = log;
        if (open != null) {
            long endBefore = open.endOffset();
            changes.forEach(change -> recordOf(change.key(), change.value()).ifPresent(open::append));
            if (open.endOffset() != endBefore) {
                account.set(StateKind.COMMITS, open.heapBytes());
                monitor.changed();
            }
        } else if (earlyBytes < MOST_EARLY_BYTES && millisSince(beganNanos) < IDLE_MILLIS) {
            changes.forEach(this::keepIfTombstone);
        }
    }

    private void keepIfTombstone(TableChange change) {
        if (change.value() == null && earlyBytes < MOST_EARLY_BYTES) {
            recordOf(change.key(), null).ifPresent(tombstone -> {
                earlyTombstones.add(tombstone);
                earlyBytes += tombstone.heapBytes();
                scheduleIdleCheck();
            });
        }
    }

    private Optional<GroupRecord> recordOf(byte[] key, byte @Nullable [] value) {
        return GroupRecord.of(key, value, catalog, lane.loop().nowMillis());
    }

    private CompactedRecords open() {
        usedNanos = lane.loop().nowNanos();
        if (log == null) {
            List<GroupRecord> current = new ArrayList<>();
            lane.forEach((key, value) -> recordOf(key, value).ifPresent(current::add));
            current.sort(Comparator.comparingLong(GroupRecord::timestamp));
            log = new CompactedRecords(nextOffset, catalog);
            earlyTombstones.forEach(log::append);
            earlyTombstones.clear();
            current.forEach(log::append);
            if (log.endOffset() == nextOffset) {
                // Readers such as kminion wait until they have seen the record before the end.
                log.append(GroupRecord.placeholder(lane.loop().nowMillis()));
            }
            account.set(StateKind.COMMITS, log.heapBytes());
            scheduleIdleCheck();
        }
        return log;
    }

    private void scheduleIdleCheck() {
        if (idleCheck == null) {
            idleCheck = lane.loop().schedule(CHECK_MILLIS, this::dropIfIdle);
        }
    }

    private void dropIfIdle() {
        idleCheck = null;
        if (monitor.watcherCount() > 0) {
            usedNanos = lane.loop().nowNanos();
        }
        if (!lane.isOnline()) {
            // A lone node's lane that fails is never resigned.
            close();
        } else if (millisSince(usedNanos) >= IDLE_MILLIS) {
            drop();
        } else {
            scheduleIdleCheck();
        }
    }

    private long millisSince(long nanos) {
        return (lane.loop().nowNanos() - nanos) / 1_000_000;
    }

    private void drop() {
        if (log != null) {
            nextOffset = log.endOffset();
            log = null;
        }
        earlyTombstones.clear();
        account.set(StateKind.COMMITS, 0);
    }

    /** Waiting fetches wake, and find that the lane is no longer led here. */
    void close() {
        if (idleCheck != null) {
            idleCheck.cancel();
            idleCheck = null;
        }
        drop();
        monitor.changed();
    }

    /** It never rises, because Burrow gives a partition up when its position is out of range. */
    @Override
    public long startOffset() {
        return 0;
    }

    @Override
    public long lastStableOffset() {
        return endOffset();
    }

    @Override
    public long endOffset() {
        return open().endOffset();
    }

    @Override
    public AbortedIndex aborted() {
        return AbortedIndex.EMPTY;
    }

    @Override
    public VisibleOffsetMonitor monitor() {
        return monitor;
    }

    @Override
    public int fileVersion() {
        return 0;
    }

    @Override
    public DerivedRead read(long offset, long limitOffset) {
        return new RecordEncoder(open().between(offset, limitOffset), lane.leaderEpoch());
    }

    @Override
    public int epochAt(long offset, int currentEpoch) {
        return (int) Math.min(currentEpoch, offset >> OFFSET_BITS_OF_A_TERM);
    }

    @Override
    public EpochEnd endOfEpoch(int epoch, int currentEpoch) {
        if (epoch < 0 || epoch > currentEpoch) {
            return EpochEnd.UNKNOWN;
        }
        return new EpochEnd(epoch, epoch == currentEpoch ? endOffset() : firstOffsetOf(epoch + 1L));
    }

    @Override
    public Optional<TimedOffset> firstAtOrAfter(long timestamp) {
        return open().between(0, Long.MAX_VALUE).entrySet().stream()
                .filter(entry -> entry.getValue().timestamp() >= timestamp)
                .findFirst()
                .map(this::timed);
    }

    @Override
    public Optional<TimedOffset> newest() {
        return open().between(0, Long.MAX_VALUE).entrySet().stream()
                .max(Comparator.comparingLong(entry -> entry.getValue().timestamp()))
                .map(this::timed);
    }

    private TimedOffset timed(Map.Entry<Long, GroupRecord> entry) {
        return new TimedOffset(entry.getKey(), entry.getValue().timestamp(), lane.leaderEpoch());
    }
}
