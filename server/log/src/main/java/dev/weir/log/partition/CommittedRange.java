package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentView;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Predicate;

/** The offsets [start, end) of a partition at one moment, as a {@code read_committed} reader sees them. Searches block. */
final class CommittedRange {
    private final long start;
    private final long end;
    private final AbortedIndex aborted;
    private final Predicate<BatchHeader> visible;
    private final long cleanOffset;
    private final SegmentView[] segments;

    /** The most recently searched is last. */
    private final Queue<SegmentView> open = new ArrayDeque<>(3);

    /** For each segment, the data records in it and in those after it. */
    private final long[] recordsFrom;

    /** In the last segment; -1 until it is needed. Looking it up again would move the window off the batch in hand. */
    private long recordsBeyond = -1;

    /** Runs on the partition's loop. The range must not be empty, or pass the last stable offset. */
    CommittedRange(PartitionLog partition, long start, long end) {
        this.start = start;
        this.end = end;
        aborted = partition.aborted();
        visible = batch -> !aborted.hides(batch);
        cleanOffset = partition.compaction().cleanOffset();
        int skipped = partition.indexOfSegmentHolding(start);
        segments = new SegmentView[partition.indexOfSegmentHolding(end - 1) - skipped + 1];
        recordsFrom = new long[segments.length];
        List<Segment> all = partition.segments();
        long records = 0;
        for (int i = segments.length - 1; i >= 0; i--) {
            Segment segment = all.get(skipped + i);
            segments[i] = segment.snapshot();
            records += segment.records();
            recordsFrom[i] = records;
        }
    }

    void close() {
        open.forEach(SegmentView::close);
        open.clear();
    }

    /** An open view holds two files, a batch and a decompressor, so only the two beside one commit stay open. */
    private SegmentView open(int index) {
        open.remove(segments[index]);
        open.add(segments[index]);
        if (open.size() > 2) {
            open.remove().close();
        }
        return segments[index];
    }

    /** Counted from the first segment of the range. */
    int indexOfSegmentHolding(long offset) {
        int index = segments.length - 1;
        while (index > 0 && segments[index - 1].endOffset() > offset) {
            index--;
        }
        return index;
    }

    /** For an offset within the range. */
    Optional<UnreadRecords> backlogFrom(long from) throws IOException {
        int firstSegment = indexOfSegmentHolding(from);
        long records = dataRecords(from, firstSegment) - abortedRecords(from, firstSegment);
        if (records > 0) {
            for (int i = firstSegment; i < segments.length; i++) {
                SegmentView segment = open(i);
                TimedOffset first = segment.firstRecord(from, end, visible);
                if (first != null) {
                    return Optional.of(new UnreadRecords(
                            records,
                            first,
                            segment.appendPointOf(first.offset(), 0).appendMillis()));
                }
            }
        }
        return Optional.empty();
    }

    /** For an offset that follows one within the range. */
    Optional<TimedOffset> lastBefore(long to) throws IOException {
        for (int i = indexOfSegmentHolding(to - 1); i >= 0; i--) {
            TimedOffset last = open(i).lastRecord(start, to, visible);
            if (last != null) {
                return Optional.of(last);
            }
        }
        return Optional.empty();
    }

    private long dataRecords(long from, int firstSegment) throws IOException {
        if (recordsBeyond < 0) {
            int last = segments.length - 1;
            recordsBeyond = end == segments[last].endOffset()
                    ? 0
                    : open(last).appendPointOf(end, recordsFrom[last]).recordsFrom();
        }
        return open(firstSegment).appendPointOf(from, recordsFrom[firstSegment]).recordsFrom() - recordsBeyond;
    }

    /** Only a transaction that an end of [from, end) cuts, and that is interleaved with other batches, has to be read. */
    private long abortedRecords(long from, int firstSegment) throws IOException {
        long records = 0;
        // Compaction has taken every aborted record below its offset, and none above.
        long dirtyFrom = Math.max(from, cleanOffset);
        for (AbortedTransaction transaction : aborted.overlapping(dirtyFrom, end)) {
            long first = Math.max(dirtyFrom, transaction.firstOffset());
            long to = Math.min(end, transaction.endOffset());
            if (first == transaction.firstOffset() && to == transaction.endOffset()) {
                records += transaction.records();
            } else if (transaction.isContiguous()) {
                records += Math.max(0, to - first);
            } else {
                for (int i = firstSegment; i < segments.length; i++) {
                    records += open(i).recordsOf(transaction.producerId(), first, to);
                }
            }
        }
        return records;
    }
}
