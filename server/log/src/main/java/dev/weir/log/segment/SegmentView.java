package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A segment as it was at one moment, which one thread at a time may search. The searches block, and keep its files open until it is closed. */
public final class SegmentView implements AutoCloseable {
    private final FileCache files;
    private final long baseOffset;
    private final SegmentExtent extent;
    private final @Nullable IndexRow lastRow;
    private final Part data;
    private final Part index;
    private @Nullable SegmentReader reader;

    /** @param lastRow of the extent, or null if it has to be read like any other */
    SegmentView(
            FileCache files, long baseOffset, SegmentExtent extent, @Nullable IndexRow lastRow, Part data, Part index) {
        this.lastRow = lastRow;

        this.files = files;
        this.baseOffset = baseOffset;
        this.extent = extent;
        this.data = data;
        this.index = index;
    }

    SegmentExtent extent() {
        return extent;
    }

    public long baseOffset() {
        return baseOffset;
    }

    public long endOffset() {
        return extent.endOffset();
    }

    /** Whether its searches wait for the object store. */
    public boolean isRemote() {
        return data.archived() != null;
    }

    boolean mayHaveGaps() {
        return data.file().isRewritten();
    }

    DamagedFileException damage(long position, String finding) {
        return data.archived() == null
                ? data.file().damage(position, finding)
                : new DamagedFileException(
                        Path.of(data.archived().object().name().toString()), position, finding);
    }

    void readAhead(int position) {
        if (data.archived() != null) {
            data.archived().readAhead(position);
        }
    }

    SegmentReader reader() {
        if (reader == null) {
            reader = new SegmentReader(files, baseOffset, extent, lastRow, data, index);
        }
        return reader;
    }

    /** It may be searched again afterwards. */
    @Override
    public void close() {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /** The first record from the offset on that has at least this timestamp. */
    public @Nullable TimedOffset firstAtOrAfter(long fromOffset, long timestamp) throws IOException {
        SegmentReader reader = reader();
        IndexRow row = reader.rowOfTimestamp(timestamp);
        int position =
                baseOffset + row.offsetDelta() >= fromOffset ? reader.positionOf(row) : reader.positionOf(fromOffset);
        for (; position < extent.dataBytes(); position = reader.positionAfter(position)) {
            if (reader.soundHeaderAt(position).maxTimestamp() >= timestamp) {
                TimedOffset found = reader.timesAt(position).firstAtOrAfter(fromOffset, timestamp);
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    /** The largest timestamp from the offset on, given that of the whole segment. If that may lie earlier, this reads every later batch. */
    public long maxTimestampFrom(long offset, long maxOfAll) throws IOException {
        SegmentReader reader = reader();
        if (baseOffset + reader.rowOfTimestamp(maxOfAll).offsetDelta() >= offset) {
            return maxOfAll;
        }
        int position = reader.positionOf(offset);
        long max = reader.timesAt(position).maxFrom(offset);
        while ((position = reader.positionAfter(position)) < extent.dataBytes()) {
            max = Math.max(max, reader.soundHeaderAt(position).maxTimestamp());
        }
        return max;
    }

    /** Looks the offset up in the append-time index, given how many data records lie from this segment's start on. */
    public AppendPoint appendPointOf(long offset, long recordsFromBase) throws IOException {
        SegmentReader reader = reader();
        IndexRow row = reader.rowOfOffset(offset);
        long before = row.recordsBefore();
        int position = reader.positionOf(row);
        while (reader.headerAt(position).baseOffset() < offset) {
            BatchHeader header = reader.soundHeaderAt(position);
            if (header.lastOffset() >= offset) {
                if (!header.isControl()) {
                    before += header.hasGaps()
                            ? reader.timesAt(position).countBelow(offset)
                            : offset - header.baseOffset();
                }
                break;
            }
            before += header.isControl() ? 0 : header.recordCount();
            position = reader.positionAfter(position);
        }
        return new AppendPoint(reader.appendMillisAt(position), recordsFromBase - before);
    }

    /** The first record in [from, to), of the batches that pass the test. */
    public @Nullable TimedOffset firstRecord(long from, long to, Predicate<BatchHeader> visible) throws IOException {
        SegmentReader reader = reader();
        for (long next = from; ; ) {
            int position = reader.findFirst(next, to, visible);
            if (position < 0) {
                return null;
            }
            next = reader.headerAt(position).lastOffset() + 1;
            TimedOffset first = reader.timesAt(position).firstAtOrAfter(from, Long.MIN_VALUE);
            if (first != null) {
                return first.offset() < to ? first : null;
            }
        }
    }

    /** The last record in [from, to), of the batches that pass the test. It steps back by index rows. */
    public @Nullable TimedOffset lastRecord(long from, long to, Predicate<BatchHeader> visible) throws IOException {
        SegmentReader reader = reader();
        for (long end = to; end > Math.max(from, baseOffset); ) {
            long rowOffset = baseOffset + reader.rowOfOffset(end - 1).offsetDelta();
            int position = reader.findLast(Math.max(from, rowOffset), end, visible);
            if (position < 0) {
                end = rowOffset < end ? rowOffset : baseOffset;
            } else {
                TimedOffset last = reader.timesAt(position).lastBelow(end);
                if (last != null) {
                    return last.offset() >= from ? last : null;
                }
                end = reader.headerAt(position).baseOffset();
            }
        }
        return null;
    }

    /**
     * Reads each batch from the offset on, whole and checked, for as long as the visitor asks for more. Returns whether
     * it always did.
     */
    public boolean scan(long fromOffset, BooleanSupplier cancelled, BatchVisitor visitor) throws IOException {
        try (SegmentReader reader = new SegmentReader(files, baseOffset, extent, lastRow, data, index)) {
            int position = reader.positionOf(fromOffset);
            for (; position < extent.dataBytes(); position = reader.positionAfter(position)) {
                if (cancelled.getAsBoolean()) {
                    throw new InterruptedIOException("the scan was cancelled");
                }
                BatchHeader batch = reader.batchAt(position);
                if (!visitor.visit(batch, reader.appendMillisAt(position))) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Counts a producer's data records in [from, to), which compaction has not reached. This reads every batch there. */
    public long recordsOf(long producerId, long from, long to) throws IOException {
        SegmentReader reader = reader();
        long records = 0;
        for (int position = reader.firstIn(from, to); position >= 0; position = reader.nextBelow(to, position)) {
            BatchHeader batch = reader.soundHeaderAt(position);
            if (batch.producerId() == producerId && !batch.isControl()) {
                records += Math.min(to, batch.lastOffset() + 1) - Math.max(from, batch.baseOffset());
            }
        }
        return records;
    }

    /** Takes one batch of a scan, and returns whether it wants the next. */
    public interface BatchVisitor {
        boolean visit(BatchHeader batch, long appendMillis) throws IOException;
    }

    /** One of the two files, and the bytes that follow its end but were not written yet. */
    record Part(SegmentFile file, @Nullable ArchivedFile archived, long writtenBytes, ByteBuffer unwritten) {}
}
