package dev.weir.log.partition;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentRead;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.Stay;
import dev.weir.log.share.DeliveryStates;
import dev.weir.log.share.ShareStep;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * One partition's durable records, [startOffset, endOffset). Only applied commands change it, so every replica and
 * every replay arrives at the same state.
 */
public final class PartitionLog implements ReadablePartition {
    /** Idempotent producers. Replaying a journal repeats each refusal, so this is part of the storage format. */
    public static final int MAX_PRODUCERS = 100_000;

    /** A producer that has been idle for this long has given up retrying, and may be forgotten. */
    public static final long PRODUCER_RETRY_MILLIS = ProducerStates.DISPLACEABLE_AFTER_MILLIS;

    /** Begins the record of a partition that has moved, where others have their positive segment size. */
    private static final int MOVED = -1;

    private final PartitionId id;
    final SegmentStore store;
    final List<Segment> segments = new ArrayList<>(0);
    final PartitionTransactions transactions = new PartitionTransactions();
    final ProducerStates producers = new ProducerStates(transactions);
    final EpochHistory epochs = new EpochHistory();
    private final VisibleOffsetMonitor monitor = new VisibleOffsetMonitor();
    private final CompactionProgress compaction = new CompactionProgress();
    private final DeliveryStates shares = new DeliveryStates();
    private RollPolicy rollPolicy;
    private Residence residence = Residence.ORIGINAL;
    private long stay;
    private long startOffset;
    private long endOffset;
    private int evictions;

    /** The last compacted segment of a copy. Only the reads of files know of gaps, so nothing is served until it is in its file. */
    @Nullable
    Segment copiedWithGaps;

    public PartitionLog(PartitionId id, RollPolicy rollPolicy, SegmentStore store) {
        this.id = id;
        this.rollPolicy = rollPolicy;
        this.store = store;
    }

    public PartitionId id() {
        return id;
    }

    public Stay stay() {
        return new Stay(id, stay);
    }

    public Residence residence() {
        return residence;
    }

    /** Whether clients may use it on this replica. */
    public boolean isServed() {
        if (copiedWithGaps != null && (!copiedWithGaps.isGathering() || copiedWithGaps.endOffset() <= startOffset)) {
            copiedWithGaps = null;
        }
        return residence.serves() && copiedWithGaps == null;
    }

    public int leaderEpochIn(int term) {
        return term + residence.epochOffset();
    }

    public void reside(Residence next) {
        residence = next;
        monitor.changed();
    }

    /** Gives up every segment. The next ones have other names. */
    public void beginStay(long number) {
        segments.forEach(store::retire);
        segments.clear();
        copiedWithGaps = null;
        stay = number;
        span(0, 0);
    }

    void span(long start, long end) {
        startOffset = start;
        endOffset = end;
    }

    /** The first readable offset, which may lie inside a batch. */
    @Override
    public long startOffset() {
        return startOffset;
    }

    /** The high watermark: a partition holds nothing that its journal has not committed. */
    @Override
    public long endOffset() {
        return endOffset;
    }

    /** Where a {@code read_committed} reader must stop. A delete inside an open transaction moves it to the start. */
    @Override
    public long lastStableOffset() {
        return Math.max(startOffset, transactions.firstUnstableOffset(endOffset));
    }

    public long endOffsetFor(IsolationLevel isolation) {
        return isolation == IsolationLevel.READ_COMMITTED ? lastStableOffset() : endOffset;
    }

    @Override
    public AbortedIndex aborted() {
        return transactions.aborted();
    }

    /** The transaction in which this very incarnation of a producer has records here, if it is still open. */
    public @Nullable TransactionNumber openTransactionOf(ProducerIdentity producer) {
        PartitionTransactions.Open open = transactions.openOf(producer.id());
        return open != null && producers.isCurrent(producer) ? open.number() : null;
    }

    /** Whether the producer, in any epoch, has records here that await a marker. */
    public boolean isHeldBackBy(long producerId) {
        return transactions.openOf(producerId) != null;
    }

    public boolean knowsProducer(long producerId) {
        return producers.contains(producerId);
    }

    public int producerCount() {
        return producers.size();
    }

    public List<ActiveProducer> activeProducers() {
        return producers.describe();
    }

    public CompactionProgress compaction() {
        return compaction;
    }

    public DeliveryStates shares() {
        return shares;
    }

    public RollPolicy rollPolicy() {
        return rollPolicy;
    }

    @Override
    public VisibleOffsetMonitor monitor() {
        return monitor;
    }

    /** Oldest first. The first holds the start offset, unless the log is empty and there are none. */
    public List<Segment> segments() {
        return Collections.unmodifiableList(segments);
    }

    /** The segment that the next append may join. */
    public @Nullable Segment activeSegment() {
        return segments.isEmpty() || segments.get(segments.size() - 1).isSealed()
                ? null
                : segments.get(segments.size() - 1);
    }

    /** The closed segments after the last uploaded one, oldest first. */
    public List<Segment> awaitingUpload() {
        int end = activeSegment() == null ? segments.size() : segments.size() - 1;
        return segments().subList(indexAfterLast(Segment::isUploaded), end);
    }

    /** The first offset that the archive lacks. */
    public long uploadedEndOffset() {
        return offsetAfterLast(Segment::isUploaded);
    }

    /** The offset from which this replica has everything on its disk. */
    public long localStartOffset() {
        return offsetAfterLast(segment -> !segment.isLocal());
    }

    private long offsetAfterLast(Predicate<Segment> test) {
        int index = indexAfterLast(test);
        return index == 0 ? startOffset : segments.get(index - 1).endOffset();
    }

    private int indexAfterLast(Predicate<Segment> test) {
        int index = segments.size();
        while (index > 0 && !test.test(segments.get(index - 1))) {
            index--;
        }
        return index;
    }

    /** Changes whenever files that a read may be using are taken away, other than by the start offset. */
    @Override
    public int fileVersion() {
        return compaction.generation() + evictions;
    }

    /** Whether the next append goes on with a write that is already owed to the disk. */
    public boolean isGathering() {
        return !segments.isEmpty() && segments.get(segments.size() - 1).isGathering();
    }

    /** The limit must be the end, or the first offset of a later batch. */
    @Override
    public SegmentRead read(long offset, long limitOffset) {
        return segments.get(indexOfSegmentHolding(offset)).read(offset, limitOffset, epochs::epochAt);
    }

    public int indexOfSegmentHolding(long offset) {
        invariant(offset >= startOffset && offset < endOffset, "read outside the log");
        int low = 0;
        int high = segments.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (segments.get(middle).endOffset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public int epochAt(long offset, int currentEpoch) {
        return offset < endOffset ? epochs.epochAt(offset) : currentEpoch;
    }

    @Override
    public EpochEnd endOfEpoch(int epoch, int currentEpoch) {
        return epochs.endOf(epoch, currentEpoch, endOffset);
    }

    public boolean hasProducersIdleSince(long millis) {
        return producers.anyIdleSince(millis);
    }

    public AppendResult append(ByteBuffer batch, TransactionNumber transaction, AppendStamp stamp) {
        BatchHeader sent = new BatchHeader(batch, batch.position());
        AppendResult answer = producers.check(sent, transaction, startOffset, stamp.laneMillis());
        if (answer != null) {
            return answer;
        }
        BatchHeader stored = store(sent, stamp);
        if (stored.isTransactional()) {
            transactions.appended(stored, transaction);
        }
        monitor.changed();
        return new AppendResult(
                AppendResult.Status.APPENDED, stored.baseOffset(), stamp.logAppendTimeMillis(), startOffset);
    }

    /** False once the marker's transaction has ended here, or a later one has begun. */
    public boolean lacks(TransactionMarker marker) {
        long producerId = marker.producer().id();
        PartitionTransactions.Open open = transactions.openOf(producerId);
        return !producers.hasEnded(producerId, marker.number())
                && (open == null || !open.number().isAfter(marker.number()));
    }

    /** Appends the marker's batch, if the partition lacks it. */
    public void endTransaction(TransactionMarker marker, ByteBuffer batch, AppendStamp stamp) {
        if (!lacks(marker)) {
            return;
        }
        BatchHeader stored = store(new BatchHeader(batch, batch.position()), stamp);
        producers.ended(marker);
        transactions.ended(marker, stored.baseOffset());
        monitor.changed();
    }

    BatchHeader store(BatchHeader sent, AppendStamp stamp) {
        ByteBuffer headerCopy =
                ByteBuffer.allocate(BatchHeader.BYTES).put(0, sent.bytes(), sent.start(), BatchHeader.BYTES);
        BatchHeader header = new BatchHeader(headerCopy, 0);
        ByteBuffer records = sent.records();
        header.place(endOffset, leaderEpochIn(stamp.leaderEpoch()));
        if (stamp.logAppendTimeMillis() >= 0) {
            header.restamp(TimestampType.LOG_APPEND_TIME, stamp.logAppendTimeMillis(), records);
        }
        if (segments.isEmpty() || !segments.get(segments.size() - 1).accepts(header, stamp.laneMillis(), rollPolicy)) {
            segments.add(store.create(stay(), endOffset, 0));
        }
        segments.get(segments.size() - 1).append(header, records, stamp.laneMillis(), stamp.place());
        producers.appended(header, stamp);
        epochs.appended(header.leaderEpoch(), endOffset);
        endOffset = header.lastOffset() + 1;
        return header;
    }

    /** Does nothing for an offset at or below the start. */
    public void advanceStart(long offset) {
        invariant(offset <= endOffset, "the start offset would pass the end");
        if (offset <= startOffset) {
            return;
        }
        List<Segment> below =
                segments.subList(0, offset == endOffset ? segments.size() : indexOfSegmentHolding(offset));
        // Retention moves the start to where a segment begins, which a user hardly ever does.
        boolean expired = offset < endOffset && segments.get(below.size()).baseOffset() == offset;
        below.forEach(expired ? store::expire : store::retire);
        below.clear();
        if (!segments.isEmpty() && segments.get(0).baseOffset() < offset) {
            // Otherwise a reader that trims just behind the writer would free nothing until the segment filled.
            segments.get(0).seal();
        }
        startOffset = offset;
        epochs.advanceStart(offset);
        transactions.forgetAbortedBelow(offset);
        compaction.forgetBelow(offset);
        monitor.changed();
    }

    /** A delete may have taken the segment meanwhile. */
    public void uploaded(long baseOffset, long contentHash, int term) {
        long first = Math.max(baseOffset, startOffset);
        if (first < endOffset) {
            Segment segment = segments.get(indexOfSegmentHolding(first));
            if (segment.baseOffset() == baseOffset) {
                segment.uploaded(contentHash, term);
            }
        }
    }

    /** The one change that no command makes: it alters where this replica reads from, and not what it reads. */
    public void evict(Segment segment) {
        store.evict(segment);
        evictions++;
    }

    /** Closes the active segment, which lets compaction and uploads at it. */
    public void roll() {
        if (!segments.isEmpty()) {
            segments.get(segments.size() - 1).seal();
        }
    }

    /** Append times never fall within a segment, and the order of the producers is that of their times. */
    public void setTimeBack(long millis) {
        Segment active = activeSegment();
        if (active != null && active.lastAppendMillis() > millis) {
            active.seal();
        }
        producers.setTimeBack(millis);
    }

    /** A delete may have taken some or all of the segments that the step read. */
    public void compact(CompactionStep step, long laneMillis) {
        if (step.replacement() != null) {
            replaceWith(store.restore(stay(), step.replacement().duplicate()));
        }
        compaction.advance(step, laneMillis);
        compaction.forgetBelow(startOffset);
        transactions.forgetAbortedBelow(compaction.cleanOffset());
        monitor.changed();
    }

    /** For a repair. The segment begins at the end, or anywhere past it if the partition is empty. */
    void extendWith(Segment salvaged) {
        roll();
        startOffset = segments.isEmpty() ? salvaged.baseOffset() : startOffset;
        segments.add(salvaged);
        endOffset = salvaged.endOffset();
    }

    void replaceWith(Segment rewritten) {
        if (rewritten.endOffset() <= startOffset) {
            store.retire(rewritten);
            return;
        }
        List<Segment> replaced = segments.subList(
                indexOfSegmentHolding(Math.max(startOffset, rewritten.baseOffset())),
                indexOfSegmentHolding(rewritten.endOffset() - 1) + 1);
        invariant(replaced.get(0).baseOffset() >= rewritten.baseOffset(), "a rewrite begins inside a segment");
        invariant(
                replaced.get(replaced.size() - 1).endOffset() == rewritten.endOffset(),
                "a rewrite ends inside a segment");
        replaced.forEach(store::expire);
        replaced.clear();
        replaced.add(rewritten);
    }

    public void share(String groupId, ShareStep step, long laneMillis) {
        shares.apply(groupId, step, startOffset, laneMillis);
        if (!(step instanceof ShareStep.Settle)) {
            monitor.changed();
        }
    }

    public void expireProducersIdleSince(long millis) {
        producers.expireIdleSince(millis);
    }

    public void countProducersAsExpiredBelow(long producerId) {
        producers.countAsExpired(producerId - 1);
    }

    /** For recovery. The index is not part of {@link #encode}, since it may be long and only its ends change. */
    public void restoreAborted(AbortedIndex index) {
        transactions.restoreAborted(index);
    }

    public void configure(RollPolicy policy) {
        rollPolicy = policy;
    }

    public void delete() {
        advanceStart(endOffset);
        monitor.changed();
    }

    public byte[] encode() {
        boolean hasMoved = stay != 0 || !residence.equals(Residence.ORIGINAL);
        ByteBuffer out = ByteBuffer.allocate((hasMoved ? Integer.BYTES + Long.BYTES + Residence.BYTES : 0)
                + 3 * Long.BYTES
                + 2 * Integer.BYTES
                + segments.size() * Segment.ENCODED_BYTES
                + historyBytes()
                + shares.encodedBytes());
        if (hasMoved) {
            residence.writeTo(out.putInt(MOVED).putLong(stay));
        }
        out.putInt(rollPolicy.maxBytes()).putLong(rollPolicy.maxAgeMillis());
        out.putLong(startOffset).putLong(endOffset).putInt(segments.size());
        segments.forEach(segment -> segment.writeTo(out));
        writeHistoryTo(out);
        shares.writeTo(out);
        invariant(!out.hasRemaining(), "a partition's record is shorter than computed");
        return out.array();
    }

    /** What the record holds between the segments and the share groups. */
    int historyBytes() {
        return epochs.encodedBytes()
                + producers.encodedBytes()
                + transactions.encodedBytes()
                + compaction.encodedBytes();
    }

    void writeHistoryTo(ByteBuffer out) {
        epochs.writeTo(out);
        producers.writeTo(out);
        transactions.writeTo(out);
        compaction.writeTo(out);
    }

    void readHistoryFrom(ByteBuffer in) {
        epochs.readFrom(in);
        producers.readFrom(in);
        transactions.readFrom(in);
        compaction.readFrom(in);
    }

    public static PartitionLog decode(PartitionId id, ByteBuffer in, SegmentStore store) {
        PartitionLog partition = new PartitionLog(id, RollPolicy.UNTIL_CONFIGURED, store);
        if (in.getInt(in.position()) == MOVED) {
            partition.stay = in.position(in.position() + Integer.BYTES).getLong();
            partition.residence = Residence.readFrom(in);
        }
        partition.rollPolicy = new RollPolicy(in.getInt(), in.getLong());
        partition.startOffset = in.getLong();
        partition.endOffset = in.getLong();
        for (int left = in.getInt(); left > 0; left--) {
            partition.segments.add(store.restore(partition.stay(), in));
        }
        partition.readHistoryFrom(in);
        partition.shares.readFrom(in);
        return partition;
    }
}
