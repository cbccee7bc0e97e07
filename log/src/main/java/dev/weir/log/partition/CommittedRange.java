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
    private final List<SegmentView> segments;
    private final List<Integer> recordsOfSegments;

    /** Runs on the partition's loop. The range must not be empty, or pass the last stable offset. */
    CommittedRange(Partition partition, long from, long to, ReadWindows windows) {
        this.from = from;
        this.to = to;
        aborted = partition.aborted();
        cleanOffset = partition.compaction().cleanOffset();
        List<Segment> held = partition
                .segments()
                .subList(partition.indexOfSegmentHolding(from), partition.indexOfSegmentHolding(to - 1) + 1);
        segments = held.stream()
                .map(segment -> segment.snapshot().through(windows))
                .toList();
        recordsOfSegments = held.stream().map(Segment::records).toList();
    }

    /** A part of another range, not empty, which shares its snapshots and what they have read. */
    CommittedRange(CommittedRange whole, long from, long to) {
        this.from = from;
        this.to = to;
        aborted = whole.aborted;
        cleanOffset = whole.cleanOffset;
        int first = whole.indexOfSegmentHolding(from);
        int end = whole.indexOfSegmentHolding(to - 1) + 1;
        segments = whole.segments.subList(first, end);
        recordsOfSegments = whole.recordsOfSegments.subList(first, end);
    }

    int indexOfSegmentHolding(long offset) {
        int index = segments.size() - 1;
        while (index > 0 && segments.get(index - 1).endOffset() > offset) {
            index--;
        }
        return index;
    }

    Optional<Backlog> backlog() throws IOException {
        long records = dataRecords() - abortedRecords();
        if (records > 0) {
            for (SegmentView segment : segments) {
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
        for (int i = segments.size() - 1; i >= 0; i--) {
            TimedOffset last = segments.get(i).lastRecord(from, to, aborted::hides);
            if (last != null) {
                return Optional.of(last);
            }
        }
        return Optional.empty();
    }

    private long dataRecords() throws IOException {
        SegmentView last = segments.get(segments.size() - 1);
        long recordsInLastSegment = recordsOfSegments.get(segments.size() - 1);
        long recordsInSegments =
                recordsOfSegments.stream().mapToLong(Integer::longValue).sum();
        long beyond = to == last.endOffset()
                ? 0
                : last.appendPointOf(to, recordsInLastSegment).recordsFrom();
        return segments.get(0).appendPointOf(from, recordsInSegments).recordsFrom() - beyond;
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
                for (SegmentView segment : segments) {
                    records += segment.recordsOf(transaction.producerId(), first, end);
                }
            }
        }
        return records;
    }
}
