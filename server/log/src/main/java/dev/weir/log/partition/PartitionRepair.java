package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentSalvage;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.SegmentWriter;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Changes a partition of a stopped lane in ways that no command can, to bring back what is sound of it. Blocks. */
public final class PartitionRepair {
    private final PartitionLog partition;
    private final SegmentStore store;
    private final SegmentSalvage files;
    private final Consumer<OffsetLoss> losses;

    public PartitionRepair(
            PartitionLog partition, SegmentStore store, SegmentSalvage files, Consumer<OffsetLoss> losses) {
        this.partition = partition;
        this.store = store;
        this.files = files;
        this.losses = losses;
    }

    /** Replaces a segment with one of its sound batches. Only its offsets below the end are read. */
    public void rewrite(Segment damaged, long endOffset) throws IOException {
        try (Output out = new Output(damaged.baseOffset(), damaged.firstAppendMillis())) {
            files.scan(damaged, endOffset, new SegmentSalvage.Visitor() {
                @Override
                public boolean batch(BatchHeader batch, long appendMillis) throws IOException {
                    out.add(batch, epochAt(batch.baseOffset()), appendMillis);
                    return true;
                }

                @Override
                public void lost(long fromOffset, long toOffset) throws IOException {
                    noteLost(fromOffset, toOffset);
                    restoreAbortMarkers(fromOffset, toOffset, out);
                }
            });
            files.markDamaged(damaged);
            partition.replaceWith(out.finish(damaged.endOffset(), damaged.lastAppendMillis()));
        }
    }

    /** Without its marker, a consumer would drop the producer's later transactions too. */
    private void restoreAbortMarkers(long fromOffset, long toOffset, Output out) throws IOException {
        List<AbortedTransaction> aborted = partition.aborted().overlapping(fromOffset, toOffset).stream()
                .filter(transaction -> transaction.markerOffset() < toOffset)
                .sorted(Comparator.comparingLong(AbortedTransaction::markerOffset))
                .toList();
        for (AbortedTransaction transaction : aborted) {
            TransactionMarker marker = new TransactionMarker(
                    new ProducerIdentity(transaction.producerId(), (short) 0),
                    TransactionNumber.NONE,
                    TransactionDecision.ABORT,
                    0);
            BatchHeader batch = new BatchHeader(marker.toBatch(out.lastMillis), 0);
            batch.place(transaction.markerOffset(), 0);
            out.add(batch, epochAt(transaction.markerOffset()), 0);
        }
    }

    private int epochAt(long offset) {
        return Math.max(0, partition.epochs.epochAt(Math.max(offset, partition.startOffset())));
    }

    private void noteLost(long fromOffset, long toOffset) {
        if (toOffset > partition.startOffset()) {
            losses.accept(new OffsetLoss(
                    partition.id(), Math.max(fromOffset, partition.startOffset()), toOffset, OffsetLoss.Kind.LOST));
        }
    }

    /**
     * Takes on the batches that the files have past the partition's end, up to where the journal goes on or to an offset.
     *
     * @param now its epoch is the highest that a batch may have
     */
    public Recovered recoverUpTo(NextBatchSource rejoin, long endOffset, AppendStamp now) throws IOException {
        try (Recovery recovery = new Recovery(rejoin, now)) {
            files.scanFrom(partition.id(), partition.endOffset(), endOffset, recovery);
            recovery.endSegment();
            skipTo(recovery.nextOffset, now);
            return new Recovered(
                    recovery.afterGap && recovery.tookAny, recovery.lastMillis + SegmentSalvage.TIME_STEP_MILLIS);
        }
    }

    /** Leaves a gap at the end, so that the next record gets this offset. */
    public void skipTo(long offset, AppendStamp now) throws IOException {
        if (offset > partition.endOffset()) {
            noteLost(partition.endOffset(), offset);
            try (Output out =
                    new Output(partition.segments().isEmpty() ? offset - 1 : partition.endOffset(), now.laneMillis())) {
                partition.epochs.appended(partition.leaderEpochIn(now.leaderEpoch()), partition.endOffset());
                partition.extendWith(out.finish(offset, now.laneMillis()));
            }
        }
    }

    /** Whether the partition would answer the batch as a repeat of one that it has. */
    public boolean hasOriginalOf(BatchHeader batch, TransactionNumber transaction, AppendStamp now) {
        AppendResult answer = partition.producers.check(batch, transaction, 0, now.laneMillis());
        return answer != null && answer.status() == AppendResult.Status.DUPLICATE;
    }

    /** Appends a batch whose predecessors in its producer's sequence are lost. */
    public void appendOutOfSequence(BatchHeader batch, TransactionNumber transaction, AppendStamp stamp) {
        BatchHeader stored = partition.store(batch, stamp);
        if (stored.isTransactional()) {
            partition.transactions.appended(stored, transaction);
        }
    }

    /**
     * Readies the producer for a command of this transaction. An earlier one that is still open has lost its marker,
     * unless nothing is lost, and then only its number was a guess.
     */
    public void resumeTransaction(long producerId, TransactionNumber number, boolean isWhole, AppendStamp now) {
        PartitionTransactions.Open open = partition.transactions.openOf(producerId);
        if (open != null && number.isAfter(open.number())) {
            if (isWhole) {
                partition.transactions.renumber(producerId, number);
            } else {
                abortOpenTransactions(id -> id == producerId, now);
            }
        }
    }

    /** Committing one whose outcome is unknown could show records that were aborted. */
    public void abortOpenTransactions(LongPredicate ofProducer, AppendStamp now) {
        for (ActiveProducer producer : partition.activeProducers()) {
            PartitionTransactions.Open open =
                    partition.transactions.openOf(producer.producer().id());
            if (open != null && ofProducer.test(producer.producer().id())) {
                losses.accept(
                        new OffsetLoss(partition.id(), open.firstOffset(), open.endOffset(), OffsetLoss.Kind.ABORTED));
                TransactionMarker marker =
                        new TransactionMarker(producer.producer(), open.number(), TransactionDecision.ABORT, 0);
                BatchHeader stored = partition.store(new BatchHeader(marker.toBatch(now.laneMillis()), 0), now);
                ended(marker, stored);
            }
        }
    }

    private void ended(TransactionMarker marker, BatchHeader stored) {
        partition.producers.ended(marker);
        partition.transactions.ended(marker, stored.baseOffset());
    }

    /**
     * What the files had.
     *
     * @param hasGaps whether some batches were missing or thinned among those that were taken
     * @param throughMillis none of them was appended later
     */
    public record Recovered(boolean hasGaps, long throughMillis) {}

    /** Knows the batch at which the journal goes on. */
    public interface NextBatchSource {
        /** It comes after a gap if the files lack some offsets before it. */
        boolean isAt(BatchHeader stored, boolean afterGap);
    }

    private final class Recovery implements SegmentSalvage.Visitor, Closeable {
        private final NextBatchSource rejoin;
        private final AppendStamp now;
        private @Nullable Output out;
        private long endOffset = partition.endOffset();
        private long lastMillis;
        private boolean afterGap;
        private boolean tookAny;
        long nextOffset;

        Recovery(NextBatchSource rejoin, AppendStamp now) {
            this.rejoin = rejoin;
            this.now = now;
            partition.segments().forEach(segment -> lastMillis = segment.lastAppendMillis());
        }

        @Override
        public boolean batch(BatchHeader batch, long appendMillis) throws IOException {
            afterGap |= batch.baseOffset() > endOffset || batch.hasGaps();
            if (rejoin.isAt(batch, afterGap)) {
                nextOffset = batch.baseOffset();
                return false;
            }
            if (out != null
                    && out.writer.sizeInBytes() + batch.sizeInBytes()
                            > partition.rollPolicy().maxBytes()) {
                endSegment();
            }
            lastMillis = Math.max(lastMillis, appendMillis > 0 ? appendMillis : now.laneMillis());
            if (out == null) {
                out = new Output(
                        partition.segments().isEmpty() ? batch.baseOffset() : partition.endOffset(), lastMillis);
            }
            int earlierEpoch = epochAt(batch.baseOffset());
            int epoch = batch.leaderEpoch() > partition.leaderEpochIn(now.leaderEpoch())
                    ? earlierEpoch
                    : Math.max(earlierEpoch, batch.leaderEpoch());
            out.add(batch, epoch, lastMillis);
            tookAny = true;
            partition.epochs.appended(epoch, batch.baseOffset());
            partition.producers.appended(
                    batch,
                    new AppendStamp(epoch, now.laneMillis(), batch.hasLogAppendTime() ? batch.maxTimestamp() : -1));
            if (batch.isTransactional()) {
                followTransaction(batch);
            }
            endOffset = batch.lastOffset() + 1;
            return true;
        }

        /** Only the journal had the transaction's number, so this takes the lowest that it can have had. */
        private void followTransaction(BatchHeader batch) {
            PartitionTransactions.Open open = partition.transactions.openOf(batch.producerId());
            TransactionNumber number = open != null
                    ? open.number()
                    : partition.producers.lastEndedOf(batch.producerId()).next();
            if (batch.isControl()) {
                ended(TransactionMarker.in(batch.bytes(), number), batch);
            } else {
                partition.transactions.appended(batch, number);
            }
        }

        @Override
        public void lost(long fromOffset, long toOffset) {
            noteLost(fromOffset, toOffset);
            afterGap = true;
        }

        void endSegment() throws IOException {
            if (out != null) {
                try (Output ending = out) {
                    out = null;
                    partition.extendWith(ending.finish(endOffset, lastMillis));
                }
            }
        }

        @Override
        public void close() throws IOException {
            if (out != null) {
                out.close();
            }
        }
    }

    /** A new segment, under a generation of its own. */
    private final class Output implements Closeable {
        final SegmentWriter writer;
        long lastMillis;
        private long endOffset;

        Output(long baseOffset, long firstMillis) {
            int generation = files.nextGeneration(
                    partition.stay(), baseOffset, partition.compaction().generation());
            partition.compaction().raiseGeneration(generation);
            writer = store.rewrite(partition.stay(), baseOffset, generation);
            endOffset = baseOffset;
            lastMillis = firstMillis;
        }

        void add(BatchHeader batch, int leaderEpoch, long appendMillis) throws IOException {
            batch.place(batch.baseOffset(), leaderEpoch);
            lastMillis = Math.max(lastMillis, appendMillis);
            writer.add(batch, lastMillis);
            endOffset = batch.lastOffset() + 1;
        }

        Segment finish(long wantedEndOffset, long lastAppendMillis) throws IOException {
            if (endOffset < wantedEndOffset) {
                writer.skip(BatchHeader.empty(wantedEndOffset - 1, epochAt(wantedEndOffset - 1)), lastMillis);
            }
            return store.restore(partition.stay(), writer.finish(Math.max(lastMillis, lastAppendMillis)));
        }

        @Override
        public void close() throws IOException {
            writer.close();
        }
    }
}
