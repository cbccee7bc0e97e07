package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Reads a stretch of a segment's file front to back, and throws unless all of it is sound. Blocks. */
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

    /** The stretch must take the content hash from the one value to the other. */
    void verifyBatches(long hashBefore, long hashAfter) throws IOException {
        long hash = hashBefore;
        while (position < end) {
            int size = new BatchHeader(peek(BatchHeader.BYTES), 0).sizeInBytes();
            BatchHeader batch = new BatchHeader(peek(size < BatchHeader.BYTES ? Integer.MAX_VALUE : size), 0);
            if (batch.magic() != BatchHeader.MAGIC || !batch.matchesItsCrc()) {
                throw damage("the batch there fails its checksum");
            }
            hash = Segment.hashAfter(hash, batch);
            position += size;
        }
        if (hash != hashAfter) {
            throw damage("the batches are not those that the checkpoint describes");
        }
    }

    void verifyRows() throws IOException {
        for (; position < end; position += IndexRow.BYTES) {
            if (IndexRow.readFrom(peek(IndexRow.BYTES), 0) == null) {
                throw damage("an index row fails its checksum");
            }
        }
    }

    private ByteBuffer peek(int length) throws IOException {
        if (length > end - position) {
            throw damage("what begins there does not fit in the file");
        }
        if (position + length > windowStart + window.limit()) {
            int wanted = (int) Math.min(end - position, Math.max(length, WINDOW_BYTES));
            window = wanted <= window.capacity() ? window.clear().limit(wanted) : ByteBuffer.allocate(wanted);
            windowStart = position;
            file.read(window, position);
            if (window.hasRemaining()) {
                throw damage("the file ends early");
            }
        }
        return window.slice((int) (position - windowStart), length);
    }

    private DamagedFileException damage(String finding) {
        return new DamagedFileException(path, position, finding);
    }
}
