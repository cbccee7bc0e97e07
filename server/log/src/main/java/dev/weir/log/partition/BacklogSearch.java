package dev.weir.log.partition;

import static java.util.Objects.requireNonNull;

import dev.weir.log.batch.TimedOffset;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What lies on either side of many offsets of one partition, for a {@code read_committed} reader. It is made on the
 * loop with one snapshot of the log, and then asked on one other thread, where it blocks, until it is closed.
 * Asking in rising order reads least. It fails if a segment that it needs is deleted meanwhile.
 */
public final class BacklogSearch implements AutoCloseable {
    private final LaneTime time;
    private final long start;
    private final long stable;
    private final @Nullable CommittedRange whole;
    private final List<Validity> validities = new ArrayList<>(1);

    /**
     * How long retention leaves a segment and those before it alone.
     *
     * @param untilMillis {@link Long#MAX_VALUE} without a limit on age
     * @param bytesToGo how many more may be written to the partition; {@link Long#MAX_VALUE} without a limit on size
     */
    public record Validity(long untilMillis, long bytesToGo) {}

    public BacklogSearch(PartitionLog partition, RetentionPolicy retention, RollPolicy rollPolicy, LaneTime time) {
        this.time = time;
        start = partition.startOffset();
        stable = partition.lastStableOffset();
        whole = start < stable ? new CommittedRange(partition, start, stable) : null;
        List<Segment> segments = partition.segments();
        long bytesAfter = 0;
        for (int i = 0; i < segments.size(); i++) {
            bytesAfter += segments.get(i).sizeInBytes();
        }
        long untilMillis = Long.MIN_VALUE;
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            bytesAfter -= segment.sizeInBytes();
            untilMillis = Math.max(untilMillis, retention.keptUntilMillis(segment, time));
            // Nothing comes after the newest segment until it is full.
            long room = bytesAfter == 0 ? Math.max(0, rollPolicy.maxBytes() - segment.sizeInBytes()) : 0;
            boolean unlimited = retention.maxBytes() < 0 || retention.maxBytes() > Long.MAX_VALUE - room;
            validities.add(
                    new Validity(untilMillis, unlimited ? Long.MAX_VALUE : retention.maxBytes() + room - bytesAfter));
        }
    }

    @Override
    public void close() {
        if (whole != null) {
            whole.close();
        }
    }

    /** What a reader at this offset, which may be any number, can get. Empty if nothing. */
    public Optional<UnreadRecords> backlogFrom(long offset) throws IOException {
        if (whole == null || offset >= stable) {
            return Optional.empty();
        }
        return whole.backlogFrom(Math.max(offset, start))
                .map(found -> new UnreadRecords(
                        found.records(), found.first(), time.onPresentClock(found.firstAppendMillis())));
    }

    /** The last record below this offset, which may be any number. */
    public Optional<TimedOffset> lastBefore(long offset) throws IOException {
        return whole == null || offset <= start ? Optional.empty() : whole.lastBefore(Math.min(offset, stable));
    }

    /** For a record that this search has named. */
    public Validity validityOf(TimedOffset record) {
        return validities.get(requireNonNull(whole).indexOfSegmentHolding(record.offset()));
    }
}
