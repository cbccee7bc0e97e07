package dev.weir.console.kafka;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/**
 * Keeps the earliest or the latest few of the records that it is offered. Partitions are merged by timestamp, but each
 * stays in its own order, so what is kept of a partition has no holes and paging loses nothing.
 */
final class Selection<T> {
    private record Entry<T>(long mergeTime, TopicPartition partition, long offset, T item) {}

    private final int limit;
    private final boolean keepsLatest;
    private final NavigableSet<Entry<T>> kept = new TreeSet<>(Comparator.<Entry<T>>comparingLong(Entry::mergeTime)
            .thenComparingInt(entry -> entry.partition().partition())
            .thenComparingLong(Entry::offset));
    private final Map<TopicPartition, Long> latestTimes = new HashMap<>();
    private final Map<TopicPartition, Long> cuts = new HashMap<>();

    Selection(int limit, boolean keepsLatest) {
        this.limit = limit;
        this.keepsLatest = keepsLatest;
    }

    /** Offer each partition's records in the order of their offsets. */
    void offer(TopicPartition partition, long offset, long timestamp, T item) {
        kept.add(new Entry<>(latestTimes.merge(partition, timestamp, Math::max), partition, offset, item));
        if (kept.size() > limit) {
            Entry<T> dropped = requireNonNull(keepsLatest ? kept.pollFirst() : kept.pollLast());
            if (keepsLatest) {
                cuts.merge(dropped.partition(), dropped.offset() + 1, Math::max);
            } else {
                cuts.merge(dropped.partition(), dropped.offset(), Math::min);
            }
        }
    }

    /** For each partition that had records left out, the offset that divides them from those that were kept. */
    Map<TopicPartition, Long> cuts() {
        return cuts;
    }

    /** The earliest first. */
    List<T> items() {
        return kept.stream().map(Entry::item).toList();
    }
}
