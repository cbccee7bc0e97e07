package dev.weir.log.partition;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.segment.ReadWindows;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentView;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The offsets [from, to) of a partition at one moment, as a {@code read_committed} reader sees them. Searches block. */
final class CommittedRange {
    private final long from;
    private final long to;
    private final AbortedIndex aborted;
    private final long cleanOffset;
    private final SegmentView[] segments;

    /** For each segment, the data records in it and in those before it. */
    private final long[] recordsThrough;

    private final int firstSegment;
    private final int lastSegment;
    private final CommittedRange whole;

    /** In the last segment; -1 until it is needed. Looking it up again would move the window off the batch in hand. */
    private long recordsBeyond = -1;

    /** Runs on the partition's loop. The range must not be empty, or pass the last stable offset. */
    CommittedRange(Partition partition, long from, long to, ReadWindows windows) {
        this.from = from;
        this.to = to;
        whole = this;
        aborted = partition.aborted();
        cleanOffset = partition.compaction().cleanOffset();
        int skipped = partition.indexOfSegmentHolding(from);
        firstSegment = 0;
        lastSegment = partition.indexOfSegmentHolding(to - 1) - skipped;
        segments = new SegmentView[lastSegment + 1];
        recordsThrough = new long[segments.length];
        List<Segment> all = partition.segments();
        for (int i = 0; i < segments.length; i++) {
            Segment segment = all.get(skipped + i);
            segments[i] = segment.snapshotThrough(windows);
            recordsThrough[i] = recordsBefore(i) + segment.records();
        }
    }

    /** A part of another range, not empty, which shares its snapshots and what they have read. */
    CommittedRange(CommittedRange whole, long from, long to) {
        this.from = from;
        this.to = to;
        this.whole = whole;
        aborted = whole.aborted;
        cleanOffset = whole.cleanOffset;
        segments = whole.segments;
        recordsThrough = whole.recordsThrough;
        firstSegment = whole.indexOfSegmentHolding(from);
        lastSegment = whole.indexOfSegmentHolding(to - 1);
    }

    /** Counted from the first segment of the whole range. */
    int indexOfSegmentHolding(long offset) {
        int index = lastSegment;
        while (index > firstSegment && segments[index - 1].endOffset() > offset) {
            index--;
        }
        return index;
    }

    private long recordsBefore(int segment) {
        return segment == 0 ? 0 : recordsThrough[segment - 1];
    }

    Optional<Backlog> backlog() throws IOException {
        long records = dataRecords() - abortedRecords();
        if (records > 0) {
            for (int i = firstSegment; i <= lastSegment; i++) {
                SegmentView segment = segments[i];
                TimedOffset first = segment.firstRecord(from, to, aborted::hides);
                if (first != null) {
                    return Optional.of(new Backlog(
                            records,
                            first,
                            segment.appendPointOf(first.offset(), 0).appendMillis()));
                }
            }
        }
        return Optional.empty();
    }

    Optional<TimedOffset> last() throws IOException {
        for (int i = lastSegment; i >= firstSegment; i--) {
            TimedOffset last = segments[i].lastRecord(from, to, aborted::hides);
            if (last != null) {
                return Optional.of(last);
            }
        }
        return Optional.empty();
    }

    private long dataRecords() throws IOException {
        long recordsInSegments = recordsThrough[lastSegment] - recordsBefore(firstSegment);
        long beyond = (to == whole.to ? whole : this).recordsBeyond();
        return segments[firstSegment].appendPointOf(from, recordsInSegments).recordsFrom() - beyond;
    }

    private long recordsBeyond() throws IOException {
        if (recordsBeyond < 0) {
            SegmentView last = segments[lastSegment];
            long records = recordsThrough[lastSegment] - recordsBefore(lastSegment);
            recordsBeyond =
                    to == last.endOffset() ? 0 : last.appendPointOf(to, records).recordsFrom();
        }
        return recordsBeyond;
    }

    /** Only a transaction that the range cuts, and that is interleaved with other batches, has to be read. */
    private long abortedRecords() throws IOException {
        long records = 0;
        // Compaction has taken every aborted record below its offset, and none above.
        long dirtyFrom = Math.max(from, cleanOffset);
        for (AbortedTransaction transaction : aborted.overlapping(dirtyFrom, to)) {
            long first = Math.max(dirtyFrom, transaction.firstOffset());
            long end = Math.min(to, transaction.endOffset());
            if (first == transaction.firstOffset() && end == transaction.endOffset()) {
                records += transaction.records();
            } else if (transaction.isContiguous()) {
                records += Math.max(0, end - first);
            } else {
                for (int i = firstSegment; i <= lastSegment; i++) {
                    records += segments[i].recordsOf(transaction.producerId(), first, end);
                }
            }
        }
        return records;
    }
}
