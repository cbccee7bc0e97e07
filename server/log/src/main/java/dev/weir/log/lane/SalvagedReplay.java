package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalSalvage;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.AppendStamp;
import dev.weir.log.partition.OffsetLoss;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.PartitionRepair;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies what is left of a damaged journal. After a gap, a partition's end is in doubt until its next command: its segment
 * files may have the batches that the journal has lost, and if they lead up to that command, nothing of it is lost.
 */
final class SalvagedReplay implements JournalSalvage.Visitor {
    private static final long UNKNOWN = -1;
    private static final Set<AppendResult.Status> AFTER_LOST_BATCHES =
            Set.of(AppendResult.Status.OUT_OF_ORDER_SEQUENCE, AppendResult.Status.UNKNOWN_PRODUCER);

    private final LaneState state;
    private final SegmentRecovery recovery;
    private final JournalledBatches journalled;
    private final Set<PartitionId> withFiles;
    private final Function<PartitionLog, PartitionRepair> repairs;
    private final Consumer<OffsetLoss> losses;
    private final Map<PartitionId, Gap> gaps = new HashMap<>();
    private boolean lostUnknownEntries;
    private boolean lostAny;
    private long lastIndex;
    private long entryMillis;

    SalvagedReplay(
            LaneState state,
            SegmentRecovery recovery,
            JournalledBatches journalled,
            Set<PartitionId> withFiles,
            Function<PartitionLog, PartitionRepair> repairs,
            Consumer<OffsetLoss> losses) {
        this.state = state;
        this.recovery = recovery;
        this.journalled = journalled;
        this.withFiles = withFiles;
        this.repairs = repairs;
        this.losses = losses;
    }

    /** Whether any entry is lost of which not even the kind is known. */
    boolean lostUnknownEntries() {
        return lostUnknownEntries;
    }

    @Override
    public void lost(@Nullable ByteBuffer damagedPayload) {
        lostAny = true;
        LaneCommand.Append append = damagedPayload == null ? null : appendIn(damagedPayload);
        if (append != null) {
            open(
                    append.partition(),
                    new BatchHeader(append.batch(), append.batch().position()).recordCount());
        } else {
            lostUnknownEntries = true;
            state.partitions().toList().forEach(partition -> open(partition.id(), UNKNOWN));
        }
    }

    /** If the damage lies in the batch, the rest is taken to be sound, and the batch gives its count of records twice. */
    private LaneCommand.@Nullable Append appendIn(ByteBuffer payload) {
        if (!EntryInspector.isAppend(payload.get(0))
                || payload.remaining() < LaneCommand.Append.BATCH_AT + BatchHeader.BYTES) {
            return null;
        }
        LaneCommand.Append append = LaneCommand.Append.read(payload.position(LaneCommand.PREFIX_BYTES));
        BatchHeader batch = new BatchHeader(payload, payload.position());
        boolean isTelling = state.partition(append.partition()) != null
                && batch.sizeInBytes() == payload.remaining()
                && !batch.matchesItsCrc()
                && batch.recordCount() == batch.lastOffsetDelta() + 1;
        return isTelling ? append : null;
    }

    private void open(PartitionId id, long lostRecords) {
        Gap earlier = gaps.get(id);
        if (earlier != null && earlier.rejoinIndex > lastIndex) {
            // The files have already taken the partition past this gap.
            return;
        }
        Gap gap = earlier != null && earlier.isOpen ? earlier : new Gap();
        gap.lostRecords =
                lostRecords == UNKNOWN || gap.lostRecords == UNKNOWN ? UNKNOWN : gap.lostRecords + lostRecords;
        gap.isWhole = earlier == null || earlier.isWhole;
        gap.passedMillis = earlier == null ? Long.MIN_VALUE : earlier.passedMillis;
        gaps.put(id, gap);
    }

    @Override
    public void entry(JournalEntry entry) throws IOException {
        lastIndex = entry.index().value();
        ByteBuffer in = entry.payload().duplicate();
        byte type = in.get();
        long leaderMillis = in.getLong();
        entryMillis = leaderMillis;
        LaneCommand command = LaneCommand.read(type, in);
        AppendStamp now = new AppendStamp(entry.term(), Math.max(state.laneMillis(), leaderMillis), -1);
        if (!lostAny) {
            apply(entry);
        } else if (command instanceof LaneCommand.Append append) {
            append(
                    entry,
                    append,
                    new AppendStamp(
                            now.leaderEpoch(), now.laneMillis(), append.stampsLogAppendTime() ? leaderMillis : -1),
                    now);
        } else if (command instanceof LaneCommand.EndTransaction end) {
            long producerId = end.marker().producer().id();
            List<PartitionId> lacking = new ArrayList<>();
            for (PartitionId id : end.partitions()) {
                if (state.partition(id) != null && goesOnAt(id, entry.index().value(), now)) {
                    resumeTransaction(id, producerId, end.marker().number(), now);
                    lacking.add(id);
                }
            }
            ByteBuffer payload = EntryInspector.payloadOf(new LaneCommand.EndTransaction(end.marker(), lacking))
                    .putLong(1, leaderMillis);
            apply(new JournalEntry(entry.index(), entry.term(), payload));
        } else if (command instanceof LaneCommand.AdvanceStart advance) {
            advanceStart(advance.partition(), advance.offset(), now);
        } else if (!(command instanceof LaneCommand.Compact)) {
            // A step of compaction names segments that may now end elsewhere, and its files are found anyway.
            apply(entry);
        }
        recovery.flushIfDue();
    }

    private @Nullable AppendResult apply(JournalEntry entry) throws IOException {
        return state.apply(
                new JournalEntry(new JournalIndex(state.appliedIndex().value() + 1), entry.term(), entry.payload()));
    }

    private void append(JournalEntry entry, LaneCommand.Append append, AppendStamp stamp, AppendStamp now)
            throws IOException {
        PartitionId id = append.partition();
        PartitionLog partition = lostUnknownEntries ? partitionOrOpened(id) : state.partition(id);
        BatchHeader sent = new BatchHeader(append.batch(), append.batch().position());
        if (partition == null
                || repairs.apply(partition).hasOriginalOf(sent, append.transaction(), now)
                || !goesOnAt(id, entry.index().value(), now)) {
            return;
        }
        resumeTransaction(id, sent.producerId(), append.transaction(), now);
        AppendResult result = requireNonNull(apply(entry));
        Gap gap = gaps.get(id);
        // Only a producer's first batch after the gap can be out of sequence because of it.
        if (gap != null
                && gap.resumedProducers.add(sent.producerId())
                && AFTER_LOST_BATCHES.contains(result.status())) {
            repairs.apply(partition).appendOutOfSequence(sent, append.transaction(), stamp);
        }
    }

    /** False for an entry whose place in the partition the files have already passed. */
    private boolean goesOnAt(PartitionId id, long index, AppendStamp now) throws IOException {
        close(id, index, now);
        Gap gap = gaps.get(id);
        return gap == null || (index >= gap.rejoinIndex && entryMillis > gap.passedMillis);
    }

    private PartitionLog partitionOrOpened(PartitionId id) {
        if (state.partition(id) == null) {
            open(id, UNKNOWN);
        }
        return state.partitionOrNew(id);
    }

    private void resumeTransaction(PartitionId id, long producerId, TransactionNumber number, AppendStamp now) {
        Gap gap = gaps.get(id);
        if (gap != null) {
            repairs.apply(requireNonNull(state.partition(id))).resumeTransaction(producerId, number, gap.isWhole, now);
        }
    }

    private void advanceStart(PartitionId id, long offset, AppendStamp now) throws IOException {
        PartitionLog partition = lostUnknownEntries ? partitionOrOpened(id) : state.partition(id);
        Gap gap = gaps.get(id);
        if (gap != null && gap.isOpen) {
            gap.startOffset = Math.max(gap.startOffset, offset);
        } else if (partition != null) {
            repairs.apply(partition).skipTo(offset, now);
            partition.advanceStart(offset);
        }
    }

    /** Settles where the partition ends, given the index of the journal's next entry. */
    private void close(PartitionId id, long index, AppendStamp now) throws IOException {
        Gap gap = gaps.get(id);
        if (gap == null || !gap.isOpen) {
            return;
        }
        gap.isOpen = false;
        PartitionLog partition = requireNonNull(state.partition(id));
        PartitionRepair repair = repairs.apply(partition);
        if (gap.lostRecords != UNKNOWN) {
            long endOffset = partition.endOffset() + gap.lostRecords;
            repair.recoverUpTo((stored, afterGap) -> false, endOffset, now);
            repair.skipTo(endOffset, now);
        } else {
            JournalledBatches.Search search = journalled.from(id, index);
            PartitionRepair.Recovered recovered = repair.recoverUpTo(search, Long.MAX_VALUE, now);
            if (search.foundIndex != JournalledBatches.NOT_THERE) {
                gap.rejoinIndex = search.foundIndex;
            } else {
                gap.isWhole = false;
                // Where batches have been compacted or are gone, only their times can show which entries the files have
                // passed.
                gap.passedMillis = recovered.hasGaps() ? recovered.throughMillis() : gap.passedMillis;
                losses.accept(new OffsetLoss(
                        id,
                        Math.max(partition.endOffset(), gap.startOffset),
                        OffsetLoss.UNKNOWN_END,
                        OffsetLoss.Kind.MAY_BE_LOST));
            }
        }
        advanceStart(id, gap.startOffset, now);
    }

    /** Call it after the last entry. */
    void finish(Set<PartitionId> expected, AppendStamp now) throws IOException {
        if (lostUnknownEntries) {
            withFiles.forEach(this::partitionOrOpened);
            expected.forEach(this::partitionOrOpened);
        }
        for (PartitionLog partition : state.partitions().toList()) {
            close(partition.id(), Long.MAX_VALUE, now);
            Gap gap = gaps.get(partition.id());
            if (gap != null && !gap.isWhole) {
                // A producer that has written since has shown that its transaction is the one that it is in.
                repairs.apply(partition).abortOpenTransactions(id -> !gap.resumedProducers.contains(id), now);
            }
        }
    }

    /** What one partition has lost of the journal. */
    private static final class Gap {
        final Set<Long> resumedProducers = new HashSet<>();
        boolean isOpen = true;

        /** Whether all its markers are accounted for. */
        boolean isWhole = true;

        long lostRecords;
        long rejoinIndex;
        long passedMillis = Long.MIN_VALUE;

        /** Of the deletes that wait for the gap to close. */
        long startOffset;
    }
}
