package dev.weir.admin.records;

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
final class RecordPage implements TopicScan.Selection {
    private record Entry(long mergeTime, RecordExcerpt record) {}

    private final int limit;
    private final boolean keepsLatest;
    private final NavigableSet<Entry> kept = new TreeSet<>(Comparator.comparingLong(Entry::mergeTime)
            .thenComparingInt(entry -> entry.record().partition().partition())
            .thenComparingLong(entry -> entry.record().offset()));
    private final Map<TopicPartition, Long> latestTimes = new HashMap<>();
    private final Map<TopicPartition, Long> cuts = new HashMap<>();

    RecordPage(int limit, boolean keepsLatest) {
        this.limit = limit;
        this.keepsLatest = keepsLatest;
    }

    @Override
    public void offer(RecordExcerpt record) {
        kept.add(new Entry(latestTimes.merge(record.partition(), record.timestamp(), Math::max), record));
        if (kept.size() > limit) {
            RecordExcerpt dropped = requireNonNull(keepsLatest ? kept.pollFirst() : kept.pollLast())
                    .record();
            if (keepsLatest) {
                cuts.merge(dropped.partition(), dropped.offset() + 1, Math::max);
            } else {
                cuts.merge(dropped.partition(), dropped.offset(), Math::min);
            }
        }
    }

    /** Whether none of the partition's later records could be kept. */
    @Override
    public boolean hasEnoughOf(TopicPartition partition) {
        return !keepsLatest && cuts.containsKey(partition);
    }

    /** For each partition that had records left out, the offset that divides them from those that were kept. */
    Map<TopicPartition, Long> cuts() {
        return cuts;
    }

    /** The earliest first. */
    List<RecordExcerpt> items() {
        return kept.stream().map(Entry::record).toList();
    }
}
