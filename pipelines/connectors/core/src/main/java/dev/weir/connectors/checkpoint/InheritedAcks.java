package dev.weir.connectors.checkpoint;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** What a partition's previous owner got acknowledged ahead of where reading has got to. */
public final class InheritedAcks {
    private final ArrayDeque<AckRanges.Range> inherited = new ArrayDeque<>();

    /** Replaces what is known. */
    public void inherit(List<AckRanges.Range> ranges) {
        inherited.clear();
        inherited.addAll(ranges);
    }

    /** Ask in rising order, since everything below the offset is forgotten. */
    public boolean covers(long offset) {
        return reachBeyond(offset) && inherited.element().from() <= offset;
    }

    /** Whether any is at or above the offset. Everything below it is forgotten. */
    public boolean reachBeyond(long offset) {
        while (!inherited.isEmpty() && inherited.element().to() <= offset) {
            inherited.remove();
        }
        return !inherited.isEmpty();
    }

    /** All that is acknowledged from an offset on, when reading has got to {@code next} and these, in order, are pending. */
    public List<AckRanges.Range> between(long from, long[] pending, long next) {
        List<AckRanges.Range> done = new ArrayList<>();
        long start = from;
        for (long offset : pending) {
            add(done, start, offset);
            start = offset + 1;
        }
        add(done, start, next);
        inherited.forEach(range -> add(done, Math.max(range.from(), next), range.to()));
        return done;
    }

    private static void add(List<AckRanges.Range> ranges, long from, long to) {
        if (from < to) {
            ranges.add(new AckRanges.Range(from, to));
        }
    }
}
