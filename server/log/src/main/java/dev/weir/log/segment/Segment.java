package dev.weir.log.segment;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.FilePlace;
import dev.weir.log.time.LaneTime;
import java.nio.ByteBuffer;
import java.util.function.LongToIntFunction;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * A run of a partition's batches, the newest of which may still be in memory only. Compaction leaves gaps in it, but
 * its last batch always reaches its end, so a read of any of its offsets finds a batch.
 */
public final class Segment {
    public static final int ENCODED_BYTES = 7 * Long.BYTES + 6 * Integer.BYTES + 2;

    private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;
    private static final long HASH_INVERSE = 0xf1de83e19937733dL;
    private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

    final SegmentFile data;
    final SegmentFile index;
    private final SegmentStore store;
    private final SegmentName name;

    private long endOffset;
    private int dataBytes = FileKind.HEADER_BYTES;
    private int indexRows;
    private int records;
    private long maxTimestamp = RecordBatch.NO_TIMESTAMP;
    private long firstAppendMillis;
    private long lastAppendMillis;
    private int lastRowPosition;
    private long lastRowMillis;
    private long contentHash;
    private boolean sealed;
    private int uploadTerm;
    private boolean local = true;
    /** It has gone in the ordinary course of things, and its neighbours in shared files are likely to follow. */
    boolean expired;

    /** Spares a search near the end the index file, and that is where most readers are. Null after a restart, until the next row. */
    private @Nullable IndexRow lastRow;

    private SegmentExtent written;
    private @Nullable UnflushedBatches unflushed;

    Segment(SegmentStore store, SegmentName name) {
        this.store = store;
        this.name = name;
        data = store.fileOf(name, FileKind.SEGMENT);
        index = store.fileOf(name, FileKind.INDEX);
        endOffset = name.baseOffset();
        written = extent();
    }

    public long baseOffset() {
        return name.baseOffset();
    }

    public int generation() {
        return name.generation();
    }

    public long endOffset() {
        return endOffset;
    }

    /** The size of the batches, without the file's header. */
    public int sizeInBytes() {
        return dataBytes - FileKind.HEADER_BYTES;
    }

    public int records() {
        return records;
    }

    public long maxTimestamp() {
        return maxTimestamp;
    }

    /** The time of the last append, or the largest timestamp if that is later. Old timestamps make no record older. */
    public long agingSince(LaneTime time) {
        long appendMillis = time.agingSince(lastAppendMillis);
        // If the broker's clock was ahead, timestamps may be by as much.
        return Math.max(appendMillis, maxTimestamp - Math.max(0, lastAppendMillis - appendMillis));
    }

    /** How long ago its first batch was appended. */
    public long openMillis(LaneTime time) {
        return time.nowMillis() - time.onPresentClock(firstAppendMillis);
    }

    public long firstAppendMillis() {
        return firstAppendMillis;
    }

    public long lastAppendMillis() {
        return lastAppendMillis;
    }

    /** Makes the next append start a new segment. */
    public void seal() {
        sealed = true;
    }

    void sealAt(long appendMillis) {
        lastAppendMillis = appendMillis;
        seal();
    }

    public boolean isSealed() {
        return sealed;
    }

    public boolean isUploaded() {
        return uploadTerm > 0;
    }

    /** Whether this replica has its files. */
    public boolean isLocal() {
        return local;
    }

    /** Does nothing unless this is the segment that was uploaded, and for the first time. */
    public void uploaded(long uploadedHash, int term) {
        if (!isUploaded() && uploadedHash == contentHash) {
            uploadTerm = term;
            seal();
        }
    }

    public ArchivedObject object() {
        invariant(isUploaded(), "a segment that was never uploaded has no object");
        return objectOf(uploadTerm);
    }

    /** What an upload in this term would make of it. */
    public ArchivedObject objectOf(int term) {
        return new ArchivedObject(
                store.lane(),
                new ObjectName(name.stem(), term),
                dataBytes + IndexRow.positionOf(indexRows),
                contentHash);
    }

    /** For the record of another lane's uploaded segment, whose object this term has copied. */
    public void keepOnlyAsObjectOf(int term) {
        uploadTerm = term;
        leaveDisk();
    }

    public boolean hasSameBatchesAs(Segment other) {
        return baseOffset() == other.baseOffset() && endOffset == other.endOffset && contentHash == other.contentHash;
    }

    /** Takes what its batches cannot tell from the segment that it is a copy of, and from that one's lane. */
    public void completeAsCopyOf(Segment original, long agingSinceMillis) {
        // After a jump of the other lane's clock, the next append time might not follow those of the index.
        sealed = original.sealed || isUploaded() || agingSinceMillis != original.lastAppendMillis;
        lastAppendMillis = agingSinceMillis;
    }

    /** From now on it is read from the archive. */
    void leaveDisk() {
        invariant(isUploaded(), "a segment would leave the disk before its upload");
        local = false;
        unflushed = null;
        written = extent();
    }

    /** Whether compaction wrote it, so that no replay of the journal could. */
    boolean isRewritten() {
        return data.isRewritten();
    }

    public boolean accepts(BatchHeader batch, long nowMillis, RollPolicy policy) {
        return !sealed
                && (long) dataBytes + batch.sizeInBytes() <= policy.maxBytes()
                && nowMillis - firstAppendMillis < policy.maxAgeMillis()
                && batch.lastOffset() - baseOffset() < Integer.MAX_VALUE;
    }

    /** Copies a batch whose header already has its place in the log. */
    public void append(BatchHeader header, ByteBuffer recordBytes, long nowMillis, @Nullable FilePlace place) {
        invariant(
                isRewritten() ? header.baseOffset() >= endOffset : header.baseOffset() == endOffset,
                "a batch does not follow its segment's end");
        if (unflushed == null) {
            unflushed = new UnflushedBatches();
            store.beganGathering(this);
        }
        store.changed(this);
        IndexRow row = count(header, nowMillis, isRewritten() ? 1 : IndexRow.TIME_STEP_MILLIS);
        if (row != null) {
            unflushed.addRow(row);
        }
        TailBuffer tail = store.tail();
        unflushed.addBatch(tail.endAddress(), header.sizeInBytes(), endOffset, place);
        tail.append(header.bytes().slice(header.start(), BatchHeader.BYTES));
        tail.append(recordBytes);
    }

    /** Takes the next batch into the segment's figures. Returns its index row, if it gets one. */
    @Nullable
    IndexRow count(BatchHeader header, long nowMillis, int rowStepMillis) {
        if (indexRows == 0) {
            firstAppendMillis = nowMillis;
        }
        IndexRow row = null;
        if (indexRows == 0
                || dataBytes - lastRowPosition >= IndexRow.BYTE_STEP
                || nowMillis - lastRowMillis >= rowStepMillis) {
            row = new IndexRow((int) (header.baseOffset() - baseOffset()), dataBytes, maxTimestamp, nowMillis, records);
            lastRow = row;
            indexRows++;
            lastRowPosition = dataBytes;
            lastRowMillis = nowMillis;
        }
        endOffset = header.lastOffset() + 1;
        dataBytes = Math.addExact(dataBytes, header.sizeInBytes());
        records += header.isControl() ? 0 : header.recordCount();
        maxTimestamp = Math.max(maxTimestamp, header.maxTimestamp());
        lastAppendMillis = nowMillis;
        contentHash = hashAfter(contentHash, header);
        return row;
    }

    long contentHash() {
        return contentHash;
    }

    /** With the two fields that its CRC leaves out, a batch's CRC stands for all its bytes. */
    static long hashAfter(long hash, BatchHeader batch) {
        return mix(mix(hash, batch.baseOffset()), epochAndCrcOf(batch));
    }

    static long epochAndCrcOf(BatchHeader batch) {
        return (long) batch.leaderEpoch() << 32 | Integer.toUnsignedLong(batch.crc());
    }

    /** The value that {@link #mix} must be given, beside the other, to arrive at the result. */
    static long unmix(long result, long other) {
        return (Long.rotateRight(result, 29) * HASH_INVERSE) ^ other;
    }

    static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * HASH_MULTIPLIER, 29);
    }

    public boolean isGathering() {
        return unflushed != null;
    }

    /** Says where the batches from an offset of this segment, up to a limit, are to be had. Touches no file. */
    public SegmentRead read(long offset, long limitOffset, LongToIntFunction epochAt) {
        if (unflushed != null && offset >= written.endOffset()) {
            return new MemoryRead(store.tail().chunks(), unflushed, written.endOffset(), offset, limitOffset);
        }
        var epochs = new FileRead.EpochRange(epochAt.applyAsInt(offset), epochAt.applyAsInt(endOffset - 1));
        SegmentAudit firstRead = local && isRewritten() && !data.offsetsChecked ? new SegmentAudit(this) : null;
        return new FileRead(view(written, NO_BYTES, NO_BYTES), offset, limitOffset, epochs, firstRead);
    }

    /** The whole segment as it is now, for another thread. What is still in memory is copied. */
    public SegmentView snapshot() {

        if (unflushed == null) {
            return view(written, NO_BYTES, NO_BYTES);
        }
        ByteBuffer batches = ByteBuffer.allocate(dataBytes - written.dataBytes());
        for (int batch = 0; batch < unflushed.count(); batch++) {
            store.tail().chunks().copy(unflushed.address(batch), unflushed.size(batch), batches);
        }
        return view(extent(), batches.flip(), unflushed.rows());
    }

    private SegmentView view(SegmentExtent extent, ByteBuffer unwrittenBatches, ByteBuffer unwrittenRows) {
        return new SegmentView(
                store.files(),
                baseOffset(),
                extent,
                extent.indexRows() == indexRows ? lastRow : null,
                new SegmentView.Part(data, archived(0, dataBytes), written.dataBytes(), unwrittenBatches),
                new SegmentView.Part(
                        index,
                        archived(dataBytes, IndexRow.positionOf(indexRows)),
                        IndexRow.positionOf(written.indexRows()),
                        unwrittenRows));
    }

    private @Nullable ArchivedFile archived(long start, long size) {
        return local ? null : new ArchivedFile(store.archive(), object(), start, size);
    }

    SegmentExtent extent() {
        return new SegmentExtent(endOffset, dataBytes, indexRows);
    }

    SegmentExtent written() {
        return written;
    }

    SegmentFlush.Item flushItem() {
        return new SegmentFlush.Item(
                this, written, extent(), requireNonNull(unflushed).snapshot());
    }

    void flushed(SegmentFlush.Item item) {
        written = item.to();
        unflushed = requireNonNull(unflushed).since(item.unflushed());
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(baseOffset())
                .putInt(name.generation())
                .putLong(endOffset)
                .putInt(dataBytes)
                .putInt(indexRows)
                .putInt(records)
                .putLong(maxTimestamp)
                .putLong(firstAppendMillis)
                .putLong(lastAppendMillis)
                .putInt(lastRowPosition)
                .putLong(lastRowMillis)
                .putLong(contentHash)
                .put((byte) (sealed ? 1 : 0))
                .putInt(uploadTerm)
                .put((byte) (local ? 1 : 0));
    }

    static Segment readFrom(ByteBuffer in, Stay stay, SegmentStore store) {
        Segment segment = new Segment(store, new SegmentName(stay, in.getLong(), in.getInt()));
        segment.endOffset = in.getLong();
        segment.dataBytes = in.getInt();
        segment.indexRows = in.getInt();
        segment.records = in.getInt();
        segment.maxTimestamp = in.getLong();
        segment.firstAppendMillis = in.getLong();
        segment.lastAppendMillis = in.getLong();
        segment.lastRowPosition = in.getInt();
        segment.lastRowMillis = in.getLong();
        segment.contentHash = in.getLong();
        segment.sealed = in.get() != 0;
        segment.uploadTerm = in.getInt();
        segment.local = in.get() != 0;
        segment.written = segment.extent();
        return segment;
    }
}
