package dev.weir.lag.kafka;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A set of offsets, kept as runs [from, to). */
final class OffsetRanges {
    static final long NONE = -1;

    private final NavigableMap<Long, Long> runs = new TreeMap<>();

    void add(long from, long to) {
        if (from >= to) {
            return;
        }
        long start = startOfRunUpTo(from);
        long end = endOfRunFrom(to);
        runs.subMap(start, true, end, true).clear();
        runs.put(start, end);
    }

    /** The first offset from this one on that is not in the set. */
    long endOfRunFrom(long offset) {
        Map.Entry<Long, Long> run = runs.floorEntry(offset);
        return run == null ? offset : Math.max(offset, run.getValue());
    }

    /** The lowest offset from which all up to this one, exclusive, are in the set. */
    long startOfRunUpTo(long offset) {
        Map.Entry<Long, Long> run = runs.floorEntry(offset);
        return run == null || run.getValue() < offset ? offset : run.getKey();
    }

    long firstFrom(long offset) {
        return endOfRunFrom(offset) > offset ? offset : requireNonNullElse(runs.higherKey(offset), NONE);
    }

    long lastBefore(long offset) {
        Map.Entry<Long, Long> run = runs.lowerEntry(offset);
        return run == null ? NONE : Math.min(offset, run.getValue()) - 1;
    }

    long count(long from, long to) {
        long count = 0;
        for (Map.Entry<Long, Long> run :
                runs.subMap(Math.min(startOfRunUpTo(from), to), to).entrySet()) {
            count += Math.max(0, Math.min(to, run.getValue()) - Math.max(from, run.getKey()));
        }
        return count;
    }

    void removeBelow(long offset) {
        long end = endOfRunFrom(offset);
        runs.headMap(offset).clear();
        add(offset, end);
    }

    int runCount() {
        return runs.size();
    }
}
