package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.KnownTimes;
import dev.weir.log.batch.RecordTimes;
import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds batches in a {@link SegmentView} through its index. Blocks. Closing it only lets go of the files, and not even that
 * if it reads through {@link ReadWindows}, which do so when the loan ends.
 */
final class SegmentReader implements AutoCloseable {
    /** Every batch header from one index row up to the next is within this, so a scan is one read. */
    private static final int DATA_WINDOW_BYTES = IndexRow.BYTE_STEP + BatchHeader.BYTES;

    /** The last steps of a binary search fall within this. */
    private static final int INDEX_WINDOW_ROWS = 32;

    private static final int NEAR_ROWS = 2;

    private static final int MOST_READ_AHEAD_BYTES = 32 * 1024;

    private static final ByteBuffer NOTHING_READ = ByteBuffer.allocate(0);

    private final FileCache files;
    private final long baseOffset;
    private final Extent extent;
    private final @Nullable IndexRow lastRow;
    private final Source data;
    private final Source index;
    private final boolean serial;
    private final @Nullable KnownTimes knownTimes;

    /** The row that the last search ended at, its number, and the row after it. Kept only for searches in a row. */
    private @Nullable IndexRow found;

    private int foundNumber;
    private @Nullable IndexRow afterFound;

    /** The batch that was last looked into. Searches in a row mostly want it again, for as long as the window holds it. */
    private @Nullable BatchHeader opened;

    /** Of the opened batch. */
    private @Nullable RecordTimes times;

    SegmentReader(
            FileCache files,
            long baseOffset,
            Extent extent,
            @Nullable IndexRow lastRow,
            SegmentView.Part data,
            SegmentView.Part index,
            @Nullable ReadWindows windows) {
        this.serial = windows != null;
        this.knownTimes = windows == null ? null : windows.knownTimes;
        this.files = files;
        this.baseOffset = baseOffset;
        this.extent = extent;
        this.lastRow = lastRow;
        this.data = new Source(data, windows == null ? null : windows.data);
        this.index = new Source(index, windows == null ? null : windows.index);
    }

    /** The position of the batch that holds the offset, or of the next one if the offset lies in a gap. */
    int positionOf(long offset) throws IOException {
        BatchHeader recent = openedInWindow();
        if (recent != null && recent.baseOffset() <= offset && offset <= recent.lastOffset()) {
            return (int) data.windowStart + recent.start();
        }
        IndexRow row = rowOfOffset(offset);
        int position = row.position();
        BatchHeader header = headerAt(position);
        if (header.baseOffset() != baseOffset + row.offsetDelta()) {
            throw data.damage(position, "the batch there does not have the offset that the index gives");
        }
        while (header.lastOffset() < offset) {
            position += header.sizeInBytes();
            header = headerAt(position);
        }
        return position;
    }

    /** The position of the first batch with an offset in [from, to) that passes the test, or -1. */
    int findFirst(long fromOffset, long toOffset, Predicate<BatchHeader> test) throws IOException {
        int position = firstIn(fromOffset, toOffset);
        while (position >= 0 && !test.test(headerAt(position))) {
            position = nextBelow(toOffset, position);
        }
        return position;
    }

    /** The position of the last batch with an offset in [from, to) that passes the test, or -1. This reads every header there. */
    int findLast(long fromOffset, long toOffset, Predicate<BatchHeader> test) throws IOException {
        int last = -1;
        for (int position = firstIn(fromOffset, toOffset); position >= 0; position = nextBelow(toOffset, position)) {
            last = test.test(headerAt(position)) ? position : last;
        }
        return last;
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
        return mayFollow && headerAt(next).baseOffset() < toOffset ? next : -1;
    }

    /** The last batch start that is not past the limit, which must lie within the segment. */
    int boundaryAtOrBefore(int limit) throws IOException {
        int position = lastRowUpTo(IndexRow::position, limit).position();
        for (int size; (size = headerAt(position).sizeInBytes()) <= limit - position; ) {
            position += size;
        }
        return position;
    }

    /** The append time of the batch at this position. */
    long appendMillisAt(int position) throws IOException {
        return lastRowUpTo(IndexRow::position, position).appendMillis();
    }

    /** The row from which to look for the batch that holds the offset. */
    IndexRow rowOfOffset(long offset) throws IOException {
        return lastRowUpTo(IndexRow::offsetDelta, offset - baseOffset);
    }

    /** The last row whose value in the column is at most the limit, or else the first row. */
    IndexRow lastRowUpTo(ToLongFunction<IndexRow> column, long limit) throws IOException {
        int low = 0;
        int high = extent.indexRows() - 1;
        if (lastRow != null && column.applyAsLong(lastRow) <= limit) {
            low = high;
        } else if (found != null && column.applyAsLong(found) <= limit) {
            // Searches in a row mostly want the same row again, or one soon after it.
            if (afterFound == null || column.applyAsLong(afterFound) > limit) {
                return found;
            }
            low = foundNumber + 1;
            if (low + NEAR_ROWS < high && column.applyAsLong(row(low + NEAR_ROWS)) > limit) {
                high = low + NEAR_ROWS - 1;
            }
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (column.applyAsLong(row(middle)) <= limit) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        IndexRow row = row(low);
        if (serial) {
            afterFound = low + 1 < extent.indexRows() ? row(low + 1) : null;
            found = row;
            foundNumber = low;
        }
        return row;
    }

    private IndexRow row(int number) throws IOException {
        if (lastRow != null && number == extent.indexRows() - 1) {
            return lastRow;
        }
        long position = IndexRow.positionOf(number);
        if (!index.holds(position, IndexRow.BYTES)) {
            int rows = serial ? 8 * INDEX_WINDOW_ROWS : INDEX_WINDOW_ROWS;
            index.load(IndexRow.positionOf(number - number % rows), rows * IndexRow.BYTES);
        }
        IndexRow row = IndexRow.readFrom(index.window, (int) (position - index.windowStart));
        if (row == null) {
            throw index.damage(position, "an index row fails its checksum");
        }
        return row;
    }

    @SuppressWarnings("ReferenceEquality") // Each load makes a new buffer object.
    private @Nullable BatchHeader openedInWindow() {
        return opened != null && opened.bytes() == data.window && data.isIntact() ? opened : null;
    }

    private @Nullable BatchHeader openedAt(int position) {
        BatchHeader recent = openedInWindow();
        return recent != null && data.windowStart + recent.start() == position ? recent : null;
    }

    BatchHeader headerAt(int position) throws IOException {
        BatchHeader recent = openedAt(position);
        if (recent != null) {
            return recent;
        }
        if (!data.holds(position, BatchHeader.BYTES)) {
            data.load(position, serial ? readAheadFrom(position) : DATA_WINDOW_BYTES);
        }
        BatchHeader header = new BatchHeader(data.window, (int) (position - data.windowStart));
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

    /** Up to the next index row, which holds the wanted batch too. It costs no garbage in a borrowed buffer. */
    private int readAheadFrom(int position) {
        int nextRow = afterFound == null ? extent.dataBytes() : afterFound.position();
        return Math.max(2 * DATA_WINDOW_BYTES, Math.min(nextRow - position, MOST_READ_AHEAD_BYTES));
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
            BatchHeader batch = headerAt(position);
            RecordTimes known = knownTimes == null ? null : knownTimes.of(batch);
            opened = known != null ? batch : batchAt(position);
            times = known != null ? known : new RecordTimes(opened);
        }
        return times;
    }

    private void dropTimes() {
        if (times != null) {
            times.close();
            times = null;
        }
    }

    FileCache.Lease leaseData() throws IOException {
        return data.file().another();
    }

    @Override
    public void close() {
        if (!serial) {
            data.release();
            index.release();
        }
    }

    /** A window on one file and its unwritten end. Unless its buffer is borrowed, earlier headers outlast a load. */
    private final class Source implements ReadWindows.Borrower {
        private final SegmentView.Part part;
        private final ReadWindows.@Nullable Window lender;
        private FileCache.@Nullable Lease lease;
        private ByteBuffer window = NOTHING_READ;
        private long windowStart;

        Source(SegmentView.Part part, ReadWindows.@Nullable Window lender) {
            this.lender = lender;
            this.part = part;
        }

        boolean holds(long position, int length) {
            return position >= windowStart && position + length <= windowStart + window.capacity() && isIntact();
        }

        boolean isIntact() {
            return lender == null || lender.isLentTo(this);
        }

        void load(long position, int wanted) throws IOException {
            long end = part.writtenBytes() + part.unwritten().remaining();
            int length = (int) Math.max(0, Math.min(wanted, end - position));
            int fromFile = (int) Math.max(0, Math.min(length, part.writtenBytes() - position));
            window = lender == null ? ByteBuffer.allocate(length) : lender.lendTo(this, length);
            windowStart = position;
            if (fromFile > 0) {
                file().read(window.slice(0, fromFile), position);
            }
            if (fromFile < length) {
                int skip = (int) (position + fromFile - part.writtenBytes());
                window.put(fromFile, part.unwritten(), skip, length - fromFile);
            }
        }

        FileCache.Lease file() throws IOException {
            if (lease == null) {
                if (part.archived() != null) {
                    lease = files.leaseArchived(part.file(), part.archived());
                } else {
                    lease = lender != null ? files.leaseInPassing(part.file(), lender.pass) : files.lease(part.file());
                }
            }
            return lease;
        }

        DamagedFileException damage(long position, String finding) {
            return new DamagedFileException(part.file().path(), position, finding);
        }

        @Override
        public void release() {
            dropTimes();
            if (lease != null) {
                lease.close();
                lease = null;
            }
        }
    }
}
