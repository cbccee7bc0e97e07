package dev.weir.log.partition;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * Searches of a partition by time. Each is planned on the loop and returned as a job for a background thread, which
 * fails if a segment that it needs is deleted meanwhile. None ever names a record below the start offset.
 */
public final class TimestampLookups {
    private TimestampLookups() {}

    /** The first record that has at least this timestamp. */
    public static Search firstAtOrAfter(PartitionLog partition, long timestamp) {
        long start = partition.startOffset();
        List<SegmentView> candidates = new ArrayList<>(2);
        for (Segment segment : partition.segments()) {
            if (segment.maxTimestamp() >= timestamp) {
                candidates.add(segment.snapshot());
                // Only in a segment that the start cuts can all the matches be deleted ones.
                if (segment.baseOffset() >= start) {
                    break;
                }
            }
        }
        return new Search(candidates.stream().anyMatch(SegmentView::isRemote), () -> {
            for (SegmentView candidate : candidates) {
                try (candidate) {
                    TimedOffset found = candidate.firstAtOrAfter(start, timestamp);
                    if (found != null) {
                        return Optional.of(found);
                    }
                }
            }
            return Optional.empty();
        });
    }

    /** The first of the records with the largest timestamp. */
    public static Search newest(PartitionLog partition) {
        long start = partition.startOffset();
        Segment cut = null;
        Segment best = null;
        for (Segment segment : partition.segments()) {
            if (segment.baseOffset() < start) {
                cut = segment;
            } else if (best == null || segment.maxTimestamp() > best.maxTimestamp()) {
                best = segment;
            }
        }
        long bestTimestamp = best == null ? RecordBatch.NO_TIMESTAMP : best.maxTimestamp();
        SegmentView bestView = best == null ? null : best.snapshot();
        long rivalTimestamp = cut == null ? RecordBatch.NO_TIMESTAMP : cut.maxTimestamp();
        SegmentView rival = cut != null && rivalTimestamp >= Math.max(bestTimestamp, 0) ? cut.snapshot() : null;
        boolean remote = (rival != null && rival.isRemote()) || (bestView != null && bestView.isRemote());
        return new Search(remote, () -> {
            try (rival;
                    bestView) {
                if (rival != null) {
                    long surviving = rival.maxTimestampFrom(start, rivalTimestamp);
                    if (surviving >= Math.max(bestTimestamp, 0)) {
                        return Optional.ofNullable(rival.firstAtOrAfter(start, surviving));
                    }
                }
                return bestView == null || bestTimestamp < 0
                        ? Optional.empty()
                        : Optional.ofNullable(bestView.firstAtOrAfter(start, bestTimestamp));
            }
        });
    }

    /** It is remote if it may wait for the object store. */
    public record Search(boolean isRemote, Callable<Optional<TimedOffset>> job)
            implements Callable<Optional<TimedOffset>> {
        @Override
        public Optional<TimedOffset> call() throws Exception {
            return job.call();
        }
    }
}
