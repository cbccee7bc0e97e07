package dev.weir.lag.source;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A map from partitions, as an array for each topic. A hash map serves them badly: topics whose names differ by a number give
 * partitions the same hash codes, and a large cluster's nodes are thousands more objects for a collection to copy.
 * It takes no null value, and its views cannot change it.
 */
public final class PartitionMap<V> extends AbstractMap<TopicPartition, V> {
    private final Map<String, List<@Nullable Entry<TopicPartition, V>>> byTopic = new HashMap<>();
    private int size;

    @Override
    public @Nullable V get(Object key) {
        if (!(key instanceof TopicPartition partition)) {
            return null;
        }
        List<@Nullable Entry<TopicPartition, V>> entries = byTopic.getOrDefault(partition.topic(), List.of());
        Entry<TopicPartition, V> entry = partition.partition() >= 0 && partition.partition() < entries.size()
                ? entries.get(partition.partition())
                : null;
        return entry == null ? null : entry.getValue();
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V put(TopicPartition partition, V value) {
        return set(partition, Map.entry(partition, value));
    }

    @Override
    public @Nullable V remove(Object key) {
        return containsKey(key) ? set((TopicPartition) key, null) : null;
    }

    private @Nullable V set(TopicPartition partition, @Nullable Entry<TopicPartition, V> entry) {
        List<@Nullable Entry<TopicPartition, V>> entries =
                byTopic.computeIfAbsent(partition.topic(), topic -> new ArrayList<>());
        while (entries.size() <= partition.partition()) {
            entries.add(null);
        }
        Entry<TopicPartition, V> old = entries.set(partition.partition(), entry);
        size += (entry == null ? 0 : 1) - (old == null ? 0 : 1);
        return old == null ? null : old.getValue();
    }

    @Override
    public Set<Entry<TopicPartition, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<TopicPartition, V>> iterator() {
                return byTopic.values().stream()
                        .flatMap(List::stream)
                        .filter(Objects::nonNull)
                        .iterator();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
