package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;

/**
 * Steps through the batches that a fetch is about to send from a file, and checks each. Not every client tests checksums,
 * and none can test an offset. Blocks.
 */
final class BatchVerifier {
    /** Small enough to stay in the processor's cache between the read and the checksum. */
    private static final int WINDOW_BYTES = 128 * 1024;

    private static final ThreadLocal<ByteBuffer> WINDOWS =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(WINDOW_BYTES));

    private final FileCache.Lease file;
    private final SegmentView segment;
    private final FileRead.EpochRange epochs;
    private ByteBuffer window = WINDOWS.get().limit(0);
    private final BatchHeader header = new BatchHeader(ByteBuffer.allocate(BatchHeader.BYTES), 0);
    private final CRC32C crc = new CRC32C();
    private final long readAheadEnd;
    private long windowStart;
    private int position;

    /** It begins at a batch whose offset is known to be right, and will stop near the limit. */
    BatchVerifier(FileCache.Lease file, SegmentView segment, FileRead.EpochRange epochs, int position, long limit) {
        this.epochs = epochs;
        this.file = file;
        this.segment = segment;
        this.position = position;
        readAheadEnd = Math.min(limit + BatchHeader.BYTES, segment.extent().dataBytes());
    }

    /** Reads at once all that {@link #take} will look at. */
    ByteBuffer readAllInto(IntFunction<ByteBuffer> buffers) throws IOException {
        ByteBuffer all = buffers.apply((int) (readAheadEnd - position));
        file.readAtMost(all, position);
        windowStart = position;
        window = all.flip();
        return all;
    }

    /**
     * Takes batches until one passes the position or the offset, or is damaged. It throws only if that leaves it none, so a
     * reader gets all that is sound first. A batch without records is a span by itself.
     */
    BatchSpan take(long offset, long limit, long limitOffset) throws IOException {
        readHeader(offset);
        int start = position;
        int firstBytes = header.sizeInBytes();
        long firstOffset = header.baseOffset();
        int end = start;
        long nextOffset = offset;
        try {
            while (header.baseOffset() < limitOffset && (end == start || header.recordCount() > 0)) {
                if ((long) position + header.sizeInBytes() > limit) {
                    return new BatchSpan(end - start, firstBytes, firstOffset, nextOffset, true);
                }
                boolean isEmpty = header.recordCount() == 0;
                long following = header.lastOffset() + 1;
                checkRecords();
                if (!isEmpty && (header.leaderEpoch() < epochs.first() || header.leaderEpoch() > epochs.last())) {
                    throw damage("the batch there has the wrong leader epoch");
                }
                position += header.sizeInBytes();
                boolean isLast = position == segment.extent().dataBytes();
                if (isLast && following != segment.endOffset()) {
                    throw damage("the last batch does not reach the segment's end");
                }
                if (segment.mayHaveGaps() && !isLast) {
                    // Where there are gaps, only the next batch can show that this one's offset is too high.
                    readHeader(following);
                    checkOffset(following);
                }
                end = position;
                nextOffset = following;
                if (isLast || isEmpty) {
                    break;
                }
                if (!segment.mayHaveGaps()) {
                    readHeader(following);
                    checkOffset(following);
                }
            }
        } catch (DamagedFileException damage) {
            if (end == start) {
                throw damage;
            }
        }
        return new BatchSpan(end - start, firstBytes, firstOffset, end == start ? limitOffset : nextOffset, false);
    }

    private void readHeader(long lowestLastOffset) throws IOException {
        int left = segment.extent().dataBytes() - position;
        if (left >= BatchHeader.BYTES) {
            header.bytes().put(0, bytesAt(position, BatchHeader.BYTES), 0, BatchHeader.BYTES);
        }
        if (left < BatchHeader.BYTES
                || header.magic() != BatchHeader.MAGIC
                || header.sizeInBytes() < BatchHeader.BYTES
                || header.sizeInBytes() > left
                || header.lastOffset() < lowestLastOffset
                || header.lastOffset() >= segment.endOffset()) {
            throw damage("no batch of this segment begins there");
        }
    }

    private void checkOffset(long expected) throws DamagedFileException {
        if (segment.mayHaveGaps() ? header.baseOffset() < expected : header.baseOffset() != expected) {
            throw damage("the offsets of the batch there do not follow those of the batch before");
        }
    }

    private void checkRecords() throws IOException {
        crc.reset();
        long end = (long) position + header.sizeInBytes();
        for (long at = (long) position + BatchHeader.CHECKED_FROM; at < end; ) {
            ByteBuffer bytes = bytesAt(at, 1);
            bytes.limit((int) Math.min(bytes.limit(), end - at));
            at += bytes.limit();
            crc.update(bytes);
        }
        if ((int) crc.getValue() != header.crc()) {
            throw damage("the batch there fails its checksum");
        }
    }

    /** All that the window holds from there on, which is at least the length. */
    private ByteBuffer bytesAt(long at, int length) throws IOException {
        if (at < windowStart || at + length > windowStart + window.limit()) {
            window = WINDOWS.get();
            window.clear().limit((int) Math.max(length, Math.min(WINDOW_BYTES, readAheadEnd - at)));
            windowStart = at;
            file.readAtMost(window, at);
            if (window.flip().limit() < length) {
                throw segment.damage(at + window.limit(), "the file ends early");
            }
        }
        int skipped = (int) (at - windowStart);
        return window.slice(skipped, window.limit() - skipped);
    }

    private DamagedFileException damage(String finding) {
        return segment.damage(position, finding);
    }
}
