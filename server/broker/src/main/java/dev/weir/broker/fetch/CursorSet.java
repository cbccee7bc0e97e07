package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.log.partition.ReadablePartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A worker's cursors, and which of them need looking at. Each watches its partition's monitor for as long as the
 * session lasts, from before its first read, so that no change can fall between a read and a wait.
 */
final class CursorSet {
    private static final Comparator<PartitionCursor> BY_RANK =
            Comparator.comparingLong(cursor -> cursor.target().rank());

    private final Map<PartitionKey, Entry> entries = new HashMap<>();
    private final FetchStats stats;
    private final @Nullable Runnable onChange;
    private Set<PartitionCursor> due = new LinkedHashSet<>();

    /** With no callback, nothing is watched and the worker has to poll. */
    CursorSet(FetchStats stats, @Nullable Runnable onChange) {
        this.stats = stats;
        this.onChange = onChange;
    }

    void put(FetchTarget target) {
        Entry entry = entries.get(target.key());
        if (entry == null) {
            entry = new Entry(new PartitionCursor(target), target.route().readable());
            entries.put(target.key(), entry);
            stats.cursors.increment();
            if (onChange != null && entry.partition != null) {
                entry.partition.monitor().watch(entry);
            }
        } else {
            entry.cursor.rewind(target, false);
        }
        due.add(entry.cursor);
    }

    void remove(PartitionKey key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            stats.cursors.decrement();
            due.remove(entry.cursor);
            if (entry.partition != null) {
                entry.partition.monitor().unwatch(entry);
            }
        }
    }

    void removeAll() {
        List.copyOf(entries.keySet()).forEach(this::remove);
    }

    void markDue(PartitionCursor cursor) {
        due.add(cursor);
    }

    void markAllDue() {
        entries.values().forEach(entry -> due.add(entry.cursor));
    }

    /** In the order in which they are to be served. */
    List<PartitionCursor> takeDue() {
        List<PartitionCursor> taken = new ArrayList<>(due);
        // Clearing would cost as much as the set's largest size ever, at every wake-up.
        due = new LinkedHashSet<>();
        taken.sort(BY_RANK);
        return taken;
    }

    private final class Entry implements Runnable {
        final PartitionCursor cursor;
        final @Nullable ReadablePartition partition;

        Entry(PartitionCursor cursor, @Nullable ReadablePartition partition) {
            this.cursor = cursor;
            this.partition = partition;
        }

        @Override
        public void run() {
            due.add(cursor);
            requireNonNull(onChange).run();
        }
    }
}
