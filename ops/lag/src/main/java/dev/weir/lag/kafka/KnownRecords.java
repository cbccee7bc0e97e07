package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.weir.lag.FigureValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * What reading has shown of one partition: which offsets are records that a {@code read_committed} reader gets, and
 * the timestamps of those beside a commit or the end. That never changes unless the log is compacted, so a partition
 * is read again only where a commit or the end has moved.
 */
final class KnownRecords {
    static final long NONE = -1;
    static final long UNKNOWN = -2;

    /** Up to this many offsets are read only to count them, and so many records where there are gaps. */
    static final int COUNT_LIMIT = 5000;

    private static final int SHORTEST_STEP_BACK = 4;
    private static final int MOST_RUNS = 4096;

    record Stamp(long timestamp, boolean byBroker) {}

    private final OffsetRanges scanned = new OffsetRanges();
    private final OffsetRanges records = new OffsetRanges();
    private final Map<Long, Stamp> stamps = new HashMap<>();
    private final NavigableSet<Long> marks = new TreeSet<>();
    private long start;
    private long stable;
    private long readForCounting;

    /** Begins a collection, in which the records on either side of these commits are wanted. */
    void focusOn(Collection<Long> commits, long startOffset, long stableOffset) {
        start = startOffset;
        stable = Math.max(startOffset, stableOffset);
        readForCounting = 0;
        marks.clear();
        marks.add(stable);
        commits.forEach(commit -> marks.add(within(commit)));
        List<Long> beside = recordsBesideMarks();
        stamps.keySet().retainAll(new HashSet<>(beside));
        long lowest = beside.stream().reduce(marks.first(), Math::min);
        long keepFrom = records.runCount() > MOST_RUNS || scanned.runCount() > MOST_RUNS ? Long.MAX_VALUE : lowest;
        // Where the record before the lowest mark is not found yet, the search for it goes on from what is known.
        keepFrom = keepFrom == lowest && lastBefore(marks.first()) < 0 ? start : keepFrom;
        scanned.removeBelow(keepFrom);
        records.removeBelow(keepFrom);
    }

    /** The place in the readable log at which a commit lets a reader go on. */
    long within(long commit) {
        return Math.max(start, Math.min(commit, stable));
    }

    long stableOffset() {
        return stable;
    }

    /** The offset of the first record from here on, {@link #NONE} or {@link #UNKNOWN}. */
    long firstFrom(long offset) {
        long reach = scanned.endOfRunFrom(offset);
        long found = records.firstFrom(offset);
        if (found != OffsetRanges.NONE && found < Math.min(reach, stable)) {
            return found;
        }
        return reach >= stable ? NONE : UNKNOWN;
    }

    /** The offset of the last record before this one, {@link #NONE} or {@link #UNKNOWN}. */
    long lastBefore(long offset) {
        long reach = scanned.startOfRunUpTo(offset);
        long found = records.lastBefore(offset);
        if (found != OffsetRanges.NONE && found >= Math.max(reach, start)) {
            return found;
        }
        return reach <= start ? NONE : UNKNOWN;
    }

    @Nullable
    Stamp stampOf(long offset) {
        return stamps.get(offset);
    }

    /** Offsets that were not read are taken to hold records as densely as those that were. */
    FigureValue countFrom(long offset) {
        long unread = stable - offset - scanned.count(offset, stable);
        long found = records.count(offset, stable);
        if (unread == 0) {
            return FigureValue.exact((double) found);
        }
        long sample = scanned.count(start, stable);
        double density = sample == 0 ? 1 : (double) records.count(start, stable) / sample;
        return FigureValue.estimate(Math.max(1, found + Math.rint(unread * density)));
    }

    boolean hasGaps() {
        return records.count(start, stable) < scanned.count(start, stable);
    }

    /** Where to read next to find the records beside the marks, or {@link #NONE}. */
    long nextReadForTimes() {
        for (long mark : marks) {
            if (lastBefore(mark) == UNKNOWN) {
                long reach = scanned.startOfRunUpTo(mark);
                long step = Math.max(SHORTEST_STEP_BACK, 4 * (mark - reach));
                return scanned.endOfRunFrom(Math.max(start, reach - step));
            }
            if (firstFrom(mark) == UNKNOWN) {
                return scanned.endOfRunFrom(mark);
            }
        }
        return recordsBesideMarks().stream()
                .filter(offset -> !stamps.containsKey(offset))
                .findFirst()
                .orElse(NONE);
    }

    /** Where to read next to make a count exact, or {@link #NONE}. The smallest backlog comes first. */
    long nextReadForCounts() {
        for (long mark : marks.descendingSet()) {
            long next = scanned.endOfRunFrom(mark);
            if (next < stable) {
                boolean few = stable - mark - scanned.count(mark, stable) <= COUNT_LIMIT;
                return few || (hasGaps() && readForCounting < COUNT_LIMIT) ? next : NONE;
            }
        }
        return NONE;
    }

    /** Notes that these are all the records in [from, to). */
    void addRead(long from, long to, List<? extends ConsumerRecord<?, ?>> read) {
        scanned.add(from, to);
        readForCounting += read.size();
        long runStart = NONE;
        for (int i = 0; i < read.size(); i++) {
            ConsumerRecord<?, ?> record = read.get(i);
            long offset = record.offset();
            long before = i == 0 ? NONE : read.get(i - 1).offset();
            long after = i + 1 == read.size() ? NONE : read.get(i + 1).offset();
            if (before == NONE || after == NONE || requireNonNullElse(marks.higher(before), Long.MAX_VALUE) <= after) {
                stamps.put(
                        offset, new Stamp(record.timestamp(), record.timestampType() == TimestampType.LOG_APPEND_TIME));
            }
            runStart = runStart == NONE ? offset : runStart;
            if (after != offset + 1) {
                records.add(runStart, offset + 1);
                runStart = NONE;
            }
        }
    }

    private List<Long> recordsBesideMarks() {
        return marks.stream()
                .flatMap(mark -> Stream.of(lastBefore(mark), firstFrom(mark)))
                .filter(offset -> offset >= 0)
                .toList();
    }
}
