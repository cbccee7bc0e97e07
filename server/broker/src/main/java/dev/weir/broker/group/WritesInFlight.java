package dev.weir.broker.group;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;

/** One group's records that have been proposed, and neither replayed nor refused yet. */
final class WritesInFlight {
    /** Keys are sorted only once somebody asks about them, which a stream of commits never does. */
    private final Set<GroupResult> unsorted = new LinkedHashSet<>();

    private final NavigableMap<byte[], Integer> keyCounts = new TreeMap<>(Arrays::compareUnsigned);

    void add(GroupResult write) {
        unsorted.add(write);
    }

    void remove(GroupResult write) {
        if (!unsorted.remove(write)) {
            write.records.forEach(
                    record -> keyCounts.computeIfPresent(record.key(), (key, count) -> count == 1 ? null : count - 1));
        }
    }

    boolean isEmpty() {
        return unsorted.isEmpty() && keyCounts.isEmpty();
    }

    boolean anyStartsWith(byte[] prefix) {
        byte[] next = keys().ceiling(prefix);
        return next != null && Arrays.equals(next, 0, Math.min(next.length, prefix.length), prefix, 0, prefix.length);
    }

    NavigableSet<byte[]> keys() {
        for (Iterator<GroupResult> writes = unsorted.iterator(); writes.hasNext(); writes.remove()) {
            writes.next().records.forEach(record -> keyCounts.merge(record.key(), 1, Integer::sum));
        }
        return keyCounts.navigableKeySet();
    }
}
