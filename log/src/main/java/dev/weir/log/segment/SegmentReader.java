package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.RecordTimes;
import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
    private final Source data;
    private final Source index;
    private final boolean serial;
    private @Nullable Found found;

    /** The batch that was last read whole. Searches in a row mostly want it again, for as long as the window holds it. */
    private @Nullable BatchHeader checked;

    /** Of the checked batch. */
    private @Nullable RecordTimes times;

    SegmentReader(
            FileCache files,
            long baseOffset,
            Extent extent,
            SegmentView.Part data,
            SegmentView.Part index,
            @Nullable ReadWindows windows) {
        this.serial = windows != null;
        this.files = files;
        this.baseOffset = baseOffset;
        this.extent = extent;
        this.data = new Source(data, windows == null ? null : windows.data);
        this.index = new Source(index, windows == null ? null : windows.index);
    }

    /** The position of the batch that holds the offset, or of the next one if the offset lies in a gap. */
    int positionOf(long offset) throws IOException {
        BatchHeader recent = checkedInWindow();
        if (recent != null && recent.baseOffset() <= offset && offset <= recent.lastOffset()) {
            return (int) data.windowStart + recent.start();
        }
        IndexRow row = lastRowWhere(candidate -> baseOffset + candidate.offsetDelta() <= offset);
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
    int find(long fromOffset, long toOffset, Predicate<BatchHeader> test) throws IOException {
        if (fromOffset >= Math.min(toOffset, extent.endOffset()) || toOffset <= baseOffset) {
            return -1;
        }
        for (int position = positionOf(Math.max(fromOffset, baseOffset)); position < extent.dataBytes(); ) {
            BatchHeader header = headerAt(position);
            if (header.baseOffset() >= toOffset) {
                break;
            }
            if (test.test(header)) {
                return position;
            }
            // The next header could move the window off a batch that is wanted again.
            if (header.lastOffset() >= toOffset - 1) {
                break;
            }
            position += header.sizeInBytes();
        }
        return -1;
    }

    /** Visits the header of each batch with an offset in [from, to). */
    void forEach(long fromOffset, long toOffset, Consumer<BatchHeader> visitor) throws IOException {
        find(fromOffset, toOffset, header -> {
            visitor.accept(header);
            return false;
        });
    }

    /** The last batch start that is not past the limit, which must lie within the segment. */
    int boundaryAtOrBefore(int limit) throws IOException {
        int position = lastRowWhere(row -> row.position() <= limit).position();
        for (int size; (size = headerAt(position).sizeInBytes()) <= limit - position; ) {
            position += size;
        }
        return position;
    }

    /** The append time of the batch at this position. */
    long appendMillisAt(int position) throws IOException {
        return lastRowWhere(row -> row.position() <= position).appendMillis();
    }

    /** Returns the first row if the test, which must hold for a prefix of the rows, holds for none. */
    IndexRow lastRowWhere(Predicate<IndexRow> test) throws IOException {
        int low = 0;
        int high = extent.indexRows() - 1;
        // Searches in a row mostly want the same row again, or one soon after it.
        if (found != null && test.test(found.row())) {
            if (found.next() == null || !test.test(found.next())) {
                return found.row();
            }
            low = found.number() + 1;
            high = low + NEAR_ROWS < high && !test.test(row(low + NEAR_ROWS)) ? low + NEAR_ROWS - 1 : high;
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (test.test(row(middle))) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        IndexRow row = row(low);
        found = serial ? new Found(low, row, low + 1 < extent.indexRows() ? row(low + 1) : null) : null;
        return row;
    }

    private record Found(int number, IndexRow row, @Nullable IndexRow next) {}

    private IndexRow row(int number) throws IOException {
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
    private @Nullable BatchHeader checkedInWindow() {
        return checked != null && checked.bytes() == data.window && data.isIntact() ? checked : null;
    }

    private @Nullable BatchHeader checkedAt(int position) {
        BatchHeader recent = checkedInWindow();
        return recent != null && data.windowStart + recent.start() == position ? recent : null;
    }

    BatchHeader headerAt(int position) throws IOException {
        BatchHeader recent = checkedAt(position);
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
        int nextRow = found == null || found.next() == null
                ? extent.dataBytes()
                : found.next().position();
        return Math.max(2 * DATA_WINDOW_BYTES, Math.min(nextRow - position, MOST_READ_AHEAD_BYTES));
    }

    /** Reads the whole batch and checks its CRC. */
    BatchHeader batchAt(int position) throws IOException {
        BatchHeader recent = checkedAt(position);
        if (recent != null) {
            return recent;
        }
        BatchHeader batch = headerAt(position);
        if (!data.holds(position, batch.sizeInBytes())) {
            data.load(position, batch.sizeInBytes());
            batch = headerAt(position);
        }
        if (!batch.matchesItsCrc()) {
            throw data.damage(position, "the batch there fails its checksum");
        }
        dropTimes();
        checked = batch;
        return batch;
    }

    /** Good until the reader is next used. */
    RecordTimes timesAt(int position) throws IOException {
        BatchHeader batch = batchAt(position);
        if (times == null) {
            times = new RecordTimes(batch);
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
                    lease = serial ? files.leaseInPassing(part.file()) : files.lease(part.file());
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
