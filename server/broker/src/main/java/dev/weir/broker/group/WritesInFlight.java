package dev.weir.broker.group;

import dev.weir.log.table.TableChange;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The keys of one group's records that have been proposed, and neither replayed nor refused yet. */
final class WritesInFlight {
    private final NavigableMap<byte[], Integer> counts = new TreeMap<>(Arrays::compareUnsigned);

    void add(List<TableChange> records) {
        records.forEach(record -> counts.merge(record.key(), 1, Integer::sum));
    }

    void remove(List<TableChange> records) {
        records.forEach(record -> counts.computeIfPresent(record.key(), (key, count) -> count == 1 ? null : count - 1));
    }

    boolean isEmpty() {
        return counts.isEmpty();
    }

    boolean anyStartsWith(byte[] prefix) {
        byte[] next = counts.ceilingKey(prefix);
        return next != null && Arrays.equals(next, 0, Math.min(next.length, prefix.length), prefix, 0, prefix.length);
    }

    Stream<byte[]> keys() {
        return counts.keySet().stream();
    }
}
