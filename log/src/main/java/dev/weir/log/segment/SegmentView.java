package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.RecordTimes;
import dev.weir.log.batch.TimedOffset;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A segment as it was at one moment, which any thread may search. The searches block. */
public final class SegmentView {
    private final FileCache files;
    private final long baseOffset;
    private final Extent extent;
    private final Part data;
    private final Part index;

    SegmentView(FileCache files, long baseOffset, Extent extent, Part data, Part index) {
        this.files = files;
        this.baseOffset = baseOffset;
        this.extent = extent;
        this.data = data;
        this.index = index;
    }

    Extent extent() {
        return extent;
    }

    SegmentReader open() {
        return new SegmentReader(files, baseOffset, extent, data, index);
    }

    /** The first record from the offset on that has at least this timestamp. */
    public @Nullable TimedOffset firstAtOrAfter(long fromOffset, long timestamp) throws IOException {
        try (SegmentReader reader = open()) {
            int position = Math.max(
                    reader.positionOf(Math.max(fromOffset, baseOffset)),
                    reader.lastRowWhere(row -> row.maxTimestampBefore() < timestamp)
                            .position());
            while (position < extent.dataBytes()) {
                BatchHeader header = reader.headerAt(position);
                if (header.maxTimestamp() >= timestamp) {
                    TimedOffset found = RecordTimes.firstAtOrAfter(reader.batchAt(position), fromOffset, timestamp);
                    if (found != null) {
                        return found;
                    }
                }
                position += header.sizeInBytes();
            }
            return null;
        }
    }

    /** The largest timestamp from the offset on. This reads every later batch header. */
    public long maxTimestampFrom(long offset) throws IOException {
        try (SegmentReader reader = open()) {
            int position = reader.positionOf(offset);
            BatchHeader first = reader.batchAt(position);
            long max = RecordTimes.maxFrom(first, offset);
            for (position += first.sizeInBytes(); position < extent.dataBytes(); ) {
                BatchHeader header = reader.headerAt(position);
                max = Math.max(max, header.maxTimestamp());
                position += header.sizeInBytes();
            }
            return max;
        }
    }

    /** Looks the offset up in the append-time index, given how many data records lie from this segment's start on. */
    public AppendPoint appendPointOf(long offset, long recordsFromBase) throws IOException {
        try (SegmentReader reader = open()) {
            IndexRow row = reader.lastRowWhere(candidate -> baseOffset + candidate.offsetDelta() <= offset);
            long before = row.recordsBefore();
            for (int position = row.position(); ; ) {
                BatchHeader header = reader.headerAt(position);
                if (header.lastOffset() >= offset) {
                    before += header.isControl() ? 0 : offset - header.baseOffset();
                    return new AppendPoint(row.appendMillis(), recordsFromBase - before);
                }
                before += header.isControl() ? 0 : header.recordCount();
                position += header.sizeInBytes();
            }
        }
    }

    /** One of the two files, and the bytes that follow its end but were not written yet. */
    record Part(SegmentFile file, long writtenBytes, ByteBuffer unwritten) {}
}
