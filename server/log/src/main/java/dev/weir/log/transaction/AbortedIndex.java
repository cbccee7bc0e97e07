package dev.weir.log.transaction;

import dev.weir.log.batch.BatchHeader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * A partition's aborted transactions at one moment, in the order of their markers. Any thread may search it. Later
 * versions share its array, so only the newest may be added to.
 */
public final class AbortedIndex {
    public static final AbortedIndex EMPTY = new AbortedIndex(new AbortedTransaction[0], 0, 0);

    private final AbortedTransaction[] entries;
    private final int from;
    private final int to;

    private AbortedIndex(AbortedTransaction[] entries, int from, int to) {
        this.entries = entries;
        this.from = from;
        this.to = to;
    }

    public static AbortedIndex of(Collection<AbortedTransaction> inAnyOrder) {
        AbortedTransaction[] entries = inAnyOrder.toArray(AbortedTransaction[]::new);
        Arrays.sort(entries, Comparator.comparingLong(AbortedTransaction::markerOffset));
        return new AbortedIndex(entries, 0, entries.length);
    }

    public AbortedIndex plus(AbortedTransaction aborted) {
        if (to == entries.length) {
            return new AbortedIndex(Arrays.copyOfRange(entries, from, to + size() + 1), 0, size()).plus(aborted);
        }
        entries[to] = aborted;
        return new AbortedIndex(entries, from, to + 1);
    }

    /** One whose marker survives stays, so that what is left of it stays hidden. */
    public AbortedIndex withoutMarkersBelow(long offset) {
        int first = firstWithMarkerFrom(offset);
        if (first == to) {
            return EMPTY;
        }
        // The array would keep the dropped entries on the heap until it next grew.
        return first > to - first
                ? new AbortedIndex(Arrays.copyOfRange(entries, first, to), 0, to - first)
                : new AbortedIndex(entries, first, to);
    }

    public int size() {
        return to - from;
    }

    /** The entries that another version of the same index lacks. The cost follows their number. */
    public List<AbortedTransaction> except(AbortedIndex other) {
        List<AbortedTransaction> all = Arrays.asList(entries);
        if (other.size() == 0) {
            return List.copyOf(all.subList(from, to));
        }
        List<AbortedTransaction> found =
                new ArrayList<>(all.subList(from, firstWithMarkerFrom(other.entries[other.from].markerOffset())));
        found.addAll(all.subList(firstWithMarkerFrom(other.entries[other.to - 1].markerOffset() + 1), to));
        return found;
    }

    /** Those with a record or a marker in [fromOffset, toOffset), or on both sides of it, by rising first offset. */
    public List<AbortedTransaction> overlapping(long fromOffset, long toOffset) {
        int first = firstWithMarkerFrom(fromOffset);
        if (first == to) {
            return List.of();
        }
        List<AbortedTransaction> found = new ArrayList<>(0);
        for (int i = first; i < to; i++) {
            if (entries[i].firstOffset() < toOffset) {
                found.add(entries[i]);
            }
            if (entries[i].stableOffset() >= toOffset) {
                break;
            }
        }
        found.sort(Comparator.comparingLong(AbortedTransaction::firstOffset));
        return found;
    }

    /** Whether a {@code read_committed} reader drops the batch, which must lie below the last stable offset. */
    public boolean hides(BatchHeader batch) {
        return batch.isControl()
                || (batch.isTransactional()
                        && overlapping(batch.baseOffset(), batch.baseOffset() + 1).stream()
                                .anyMatch(aborted -> aborted.producerId() == batch.producerId()));
    }

    private int firstWithMarkerFrom(long offset) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (entries[middle].markerOffset() < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
