package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.RecordTimes;
import java.io.IOException;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds batches in a {@link SegmentView} through its index. Blocks. Each search starts from what the last one read.
 *
 * <p>No checksum covers a batch's base offset, so each is held against the index or the batch before it.
 */
final class SegmentReader implements AutoCloseable {
    /** Every batch header from one index row up to the next is within this, so a scan is one read. */
    private static final int DATA_WINDOW_BYTES = IndexRow.BYTE_STEP + BatchHeader.BYTES;

    /** The last steps of a binary search fall within this. */
    private static final int INDEX_WINDOW_ROWS = 128;

    private final long baseOffset;
    private final SegmentExtent extent;
    private final @Nullable IndexRow lastRow;
    private final FileWindow data;
    private final FileWindow index;
    private final boolean mayHaveGaps;

    /** The row that the last search ended at, and the row after it.  */
    private @Nullable IndexRow found;

    private @Nullable IndexRow afterFound;

    /** The batch that was last looked into. Searches in a row mostly want it again. */
    private @Nullable BatchHeader opened;

    private int openedPosition;

    /** Of the opened batch. */
    private @Nullable RecordTimes times;

    SegmentReader(
            FileCache files,
            long baseOffset,
            SegmentExtent extent,
            @Nullable IndexRow lastRow,
            SegmentView.Part data,
            SegmentView.Part index) {

        this.baseOffset = baseOffset;
        this.extent = extent;
        this.lastRow = lastRow;
        this.data = new FileWindow(files, data);
        this.index = new FileWindow(files, index);
        this.mayHaveGaps = data.file().isRewritten();
    }

    /** The position of the batch that holds the offset, or of the next one if the offset lies in a gap. */
    int positionOf(long offset) throws IOException {
        if (opened != null && opened.baseOffset() <= offset && offset <= opened.lastOffset()) {
            return openedPosition;
        }
        IndexRow row = rowOfOffset(offset);
        int position = row.position();
        for (BatchHeader header = headerOf(row); header.lastOffset() < offset; ) {
            int passed = position;
            position += header.sizeInBytes();
            header = headerAfter(header, position);
            if (header.baseOffset() > offset) {
                // Damage can fake a gap. Checking other batches too would keep consumers from seeking past bad records.
                soundHeaderAt(passed);
                break;
            }
        }
        return position;
    }

    /** The position of the row's batch, whose offset is checked. */
    int positionOf(IndexRow row) throws IOException {
        headerOf(row);
        return row.position();
    }

    private BatchHeader headerOf(IndexRow row) throws IOException {
        BatchHeader header = headerAt(row.position());
        if (header.baseOffset() != baseOffset + row.offsetDelta()) {
            throw data.damage(row.position(), "the batch there does not have the offset that the index gives");
        }
        return header;
    }

    /** The position of the batch after this one, whose offset is checked, or the segment's end. */
    int positionAfter(int position) throws IOException {
        BatchHeader header = headerAt(position);
        int next = position + header.sizeInBytes();
        if (next < extent.dataBytes()) {
            headerAfter(header, next);
        }
        return next;
    }

    private BatchHeader headerAfter(BatchHeader before, int position) throws IOException {
        long expected = before.lastOffset() + 1;
        BatchHeader header = headerAt(position);
        if (mayHaveGaps ? header.baseOffset() < expected : header.baseOffset() != expected) {
            throw data.damage(position, "the offsets of the batch there do not follow those of the batch before");
        }
        return header;
    }

    /** The position of the first batch with an offset in [from, to) that passes the test, or -1. */
    int findFirst(long fromOffset, long toOffset, Predicate<BatchHeader> test) throws IOException {
        int position = firstIn(fromOffset, toOffset);
        while (position >= 0 && !passes(position, test)) {
            position = nextBelow(toOffset, position);
        }
        return position;
    }

    /** The position of the last batch with an offset in [from, to) that passes the test, or -1. This reads every header there. */
    int findLast(long fromOffset, long toOffset, Predicate<BatchHeader> test) throws IOException {
        int last = -1;
        for (int position = firstIn(fromOffset, toOffset); position >= 0; position = nextBelow(toOffset, position)) {
            last = passes(position, test) ? position : last;
        }
        return last;
    }

    /** A batch that passes is checked when it is looked into. */
    private boolean passes(int position, Predicate<BatchHeader> test) throws IOException {
        return test.test(headerAt(position)) || test.test(soundHeaderAt(position));
    }

    /** The position of the first batch with an offset in [from, to), or -1. */
    int firstIn(long fromOffset, long toOffset) throws IOException {
        if (fromOffset >= Math.min(toOffset, extent.endOffset()) || toOffset <= baseOffset) {
            return -1;
        }
        int position = positionOf(Math.max(fromOffset, baseOffset));
        return headerAt(position).baseOffset() < toOffset ? position : -1;
    }

    /** The position of the batch after this one, or -1 if that has no offset below the limit. */
    int nextBelow(long toOffset, int position) throws IOException {
        BatchHeader header = headerAt(position);
        int next = position + header.sizeInBytes();
        // Asked first, because the next header could move the window off a batch that is wanted again.
        boolean mayFollow = header.lastOffset() < toOffset - 1 && next < extent.dataBytes();
        return mayFollow && headerAfter(header, next).baseOffset() < toOffset ? next : -1;
    }

    /** The append time of the batch at this position. */
    long appendMillisAt(int position) throws IOException {
        return lastRowUpTo(IndexRow::position, position).appendMillis();
    }

    /** The row from which to look for the batch that holds the offset. */
    IndexRow rowOfOffset(long offset) throws IOException {
        return lastRowUpTo(IndexRow::offsetDelta, offset - baseOffset);
    }

    /** The row from which to look for the first record that has at least this timestamp. */
    IndexRow rowOfTimestamp(long timestamp) throws IOException {
        return lastRowUpTo(IndexRow::maxTimestampBefore, Math.max(timestamp, Long.MIN_VALUE + 1) - 1);
    }

    /** The last row whose value in the column is at most the limit, or else the first row. */
    private IndexRow lastRowUpTo(ToLongFunction<IndexRow> column, long limit) throws IOException {
        int low = 0;
        int high = extent.indexRows() - 1;
        if (lastRow != null && column.applyAsLong(lastRow) <= limit) {
            low = high;
        } else if (found != null
                && column.applyAsLong(found) <= limit
                && (afterFound == null || column.applyAsLong(afterFound) > limit)) {
            return found;
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (column.applyAsLong(row(middle)) <= limit) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        afterFound = low + 1 < extent.indexRows() ? row(low + 1) : null;
        found = row(low);
        return found;
    }

    private IndexRow row(int number) throws IOException {
        if (lastRow != null && number == extent.indexRows() - 1) {
            return lastRow;
        }
        long position = IndexRow.positionOf(number);
        if (!index.holds(position, IndexRow.BYTES)) {
            index.load(IndexRow.positionOf(number - number % INDEX_WINDOW_ROWS), INDEX_WINDOW_ROWS * IndexRow.BYTES);
        }
        IndexRow row = IndexRow.readFrom(index.bytes(), (int) (position - index.start()));
        if (row == null) {
            throw index.damage(position, "an index row fails its checksum");
        }
        return row;
    }

    private @Nullable BatchHeader openedAt(int position) {
        return position == openedPosition ? opened : null;
    }

    BatchHeader headerAt(int position) throws IOException {
        BatchHeader recent = openedAt(position);
        if (recent != null) {
            return recent;
        }
        if (!data.holds(position, BatchHeader.BYTES)) {
            data.load(position, DATA_WINDOW_BYTES);
        }
        BatchHeader header = new BatchHeader(data.bytes(), (int) (position - data.start()));
        if (!data.holds(position, BatchHeader.BYTES)
                || header.magic() != BatchHeader.MAGIC
                || header.sizeInBytes() < BatchHeader.BYTES
                || header.sizeInBytes() > extent.dataBytes() - position
                || header.baseOffset() < baseOffset
                || header.lastOffset() >= extent.endOffset()) {
            throw data.damage(position, "no batch of this segment begins there");
        }
        return header;
    }

    /** For an answer that rests on the header's fields, which only the CRC of the whole batch vouches for. */
    BatchHeader soundHeaderAt(int position) throws IOException {
        BatchHeader recent = openedAt(position);
        return recent != null ? recent : batchAt(position);
    }

    /** Reads the whole batch and checks its CRC. */
    BatchHeader batchAt(int position) throws IOException {
        BatchHeader batch = headerAt(position);
        if (!data.holds(position, batch.sizeInBytes())) {
            data.load(position, batch.sizeInBytes());
            batch = headerAt(position);
        }
        if (!batch.matchesItsCrc()) {
            throw data.damage(position, "the batch there fails its checksum");
        }
        return batch;
    }

    /** Good until the reader is next used. */
    RecordTimes timesAt(int position) throws IOException {
        if (times == null || openedAt(position) == null) {
            dropTimes();
            opened = batchAt(position);
            openedPosition = position;
            times = new RecordTimes(opened);
        }
        return times;
    }

    private void dropTimes() {
        if (times != null) {
            times.close();
            times = null;
        }
    }

    /** Good until the reader is closed. */
    FileCache.Lease data() throws IOException {
        return data.file();
    }

    @Override
    public void close() {
        dropTimes();
        data.release();
        index.release();
    }
}
