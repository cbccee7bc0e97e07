package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.RecordTimes;
import dev.weir.log.batch.TimedOffset;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A segment as it was at one moment, which any thread may search. The searches block. */
public final class SegmentView {
    private final FileCache files;
    private final long baseOffset;
    private final Extent extent;
    private final Part data;
    private final Part index;
    private @Nullable SegmentReader kept;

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

    public long endOffset() {
        return extent.endOffset();
    }

    /** The same for one thread's many searches by offset, each of which starts from the bytes that the last one read. */
    public SegmentView through(ReadWindows windows) {
        SegmentView view = new SegmentView(files, baseOffset, extent, data, index);
        view.kept = new SegmentReader(files, baseOffset, extent, data, index, windows);
        return view;
    }

    SegmentReader open() {
        return kept != null ? kept : new SegmentReader(files, baseOffset, extent, data, index, null);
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

    /** The first record in [from, to), passing over the batches that the test hides. */
    public @Nullable TimedOffset firstRecord(long from, long to, Predicate<BatchHeader> hidden) throws IOException {
        try (SegmentReader reader = open()) {
            int position = reader.find(from, to, hidden.negate());
            return position < 0 ? null : RecordTimes.firstAtOrAfter(reader.batchAt(position), from, Long.MIN_VALUE);
        }
    }

    /** The last record in [from, to), passing over the batches that the test hides. It steps back by index rows. */
    public @Nullable TimedOffset lastRecord(long from, long to, Predicate<BatchHeader> hidden) throws IOException {
        try (SegmentReader reader = open()) {
            for (long end = to; end > Math.max(from, baseOffset); ) {
                long limit = end;
                IndexRow row = reader.lastRowWhere(candidate -> baseOffset + candidate.offsetDelta() < limit);
                end = baseOffset + row.offsetDelta();
                long[] last = {-1};
                reader.forEach(Math.max(from, end), limit, batch -> {
                    last[0] = hidden.test(batch) ? last[0] : Math.min(batch.lastOffset(), limit - 1);
                });
                if (last[0] >= 0) {
                    return RecordTimes.firstAtOrAfter(
                            reader.batchAt(reader.positionOf(last[0])), last[0], Long.MIN_VALUE);
                }
            }
            return null;
        }
    }

    /** Counts a producer's data records in [from, to). This reads every batch header there. */
    public long recordsOf(long producerId, long from, long to) throws IOException {
        try (SegmentReader reader = open()) {
            long[] records = {0};
            reader.forEach(from, to, batch -> {
                if (batch.producerId() == producerId && !batch.isControl()) {
                    records[0] += Math.min(to, batch.lastOffset() + 1) - Math.max(from, batch.baseOffset());
                }
            });
            return records[0];
        }
    }

    /** One of the two files, and the bytes that follow its end but were not written yet. */
    record Part(SegmentFile file, long writtenBytes, ByteBuffer unwritten) {}
}
