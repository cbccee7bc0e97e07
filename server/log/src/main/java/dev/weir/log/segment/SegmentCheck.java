package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a stretch of a segment's file through a small window, and says what of it is sound. Blocks. */
final class SegmentCheck {
    private static final int WINDOW_BYTES = 256 * 1024;

    private final Path path;
    private final DiskFile file;
    private final long end;
    private long position;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;

    SegmentCheck(Path path, DiskFile file, long position, long end) {
        this.path = path;
        this.file = file;
        this.position = position;
        this.end = end;
    }

    /** How far it has verified. */
    long position() {
        return position;
    }

    /** The stretch must take the content hash from the one value to the other. */
    void verifyBatches(long hashBefore, long hashAfter) throws IOException {
        verifyBatches(hashBefore, hashAfter, end);
    }

    /** Stops at the first batch that begins at or past the limit, and returns the hash up to there. */
    long verifyBatches(long hashBefore, long hashAtEnd, long limit) throws IOException {
        long hash = hashBefore;
        while (position < Math.min(limit, end)) {
            BatchHeader batch = soundHeaderAt(position);
            if (batch == null) {
                throw damage("the batch there fails its checksum");
            }
            hash = Segment.hashAfter(hash, batch);
            position += batch.sizeInBytes();
        }
        if (position == end && hash != hashAtEnd) {
            throw damage("the batches are not those that the checkpoint describes");
        }
        return hash;
    }

    void verifyRows() throws IOException {
        verifyRows(end);
    }

    void verifyRows(long limit) throws IOException {
        for (; position < Math.min(limit, end); position += IndexRow.BYTES) {
            if (rowAt(position) == null) {
                throw damage("an index row fails its checksum");
            }
        }
    }

    /** Null unless a sound row is there. */
    @Nullable
    IndexRow rowAt(long at) throws IOException {
        ByteBuffer bytes = peek(at, IndexRow.BYTES);
        return bytes == null ? null : IndexRow.readFrom(bytes, 0);
    }

    /** A copy of the header, or null unless it looks like that of a batch which fits in the stretch. */
    @Nullable
    BatchHeader headerAt(long at) throws IOException {
        ByteBuffer bytes = peek(at, BatchHeader.BYTES);
        if (bytes == null) {
            return null;
        }
        BatchHeader found = new BatchHeader(bytes, 0);
        return found.magic() != BatchHeader.MAGIC
                        || found.sizeInBytes() < BatchHeader.BYTES
                        || found.sizeInBytes() > end - at
                ? null
                : new BatchHeader(
                        ByteBuffer.allocate(BatchHeader.BYTES).put(bytes).flip(), 0);
    }

    /** The same, if the batch matches its checksum. That is streamed, since a damaged length may be huge. */
    @Nullable
    BatchHeader soundHeaderAt(long at) throws IOException {
        BatchHeader header = headerAt(at);
        if (header == null) {
            return null;
        }
        CRC32C crc = new CRC32C();
        long batchEnd = at + header.sizeInBytes();
        for (long next = at + BatchHeader.CHECKED_FROM; next < batchEnd; next += WINDOW_BYTES) {
            ByteBuffer piece = peek(next, (int) Math.min(WINDOW_BYTES, batchEnd - next));
            if (piece == null) {
                return null;
            }
            crc.update(piece);
        }
        return (int) crc.getValue() == header.crc() ? header : null;
    }

    /** Null if the stretch or the file ends first. */
    private @Nullable ByteBuffer peek(long at, int length) throws IOException {
        if (length > end - at) {
            return null;
        }
        if (at < windowStart || at + length > windowStart + window.limit()) {
            int wanted = (int) Math.min(end - at, WINDOW_BYTES);
            window = wanted <= window.capacity() ? window.clear().limit(wanted) : ByteBuffer.allocate(wanted);
            windowStart = at;
            file.read(window, at);
            if (window.flip().limit() < length) {
                return null;
            }
        }
        return window.slice((int) (at - windowStart), length);
    }

    private DamagedFileException damage(String finding) throws IOException {
        long size = file.size();
        return size < end
                ? new DamagedFileException(path, size, "the file ends there, but it had " + end + " bytes")
                : new DamagedFileException(path, position, finding);
    }
}
