package dev.weir.lag.source;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A map from partitions, as an array for each topic. A hash map serves them badly: topics whose names differ by a number give
 * partitions the same hash codes, and a large cluster's nodes are thousands more objects for a collection to copy.
 * It takes no null value, and its views cannot change it.
 */
public final class PartitionMap<V> extends AbstractMap<TopicPartition, V> {
    private final Map<String, Slots<V>> byTopic = new HashMap<>();
    private int size;

    /** By partition index. */
    private record Slots<V>(List<@Nullable TopicPartition> keys, List<@Nullable V> values) {}

    @Override
    public @Nullable V get(Object key) {
        if (!(key instanceof TopicPartition partition)) {
            return null;
        }
        Slots<V> slots = byTopic.get(partition.topic());
        int index = partition.partition();
        return slots != null && index >= 0 && index < slots.values().size()
                ? slots.values().get(index)
                : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public @Nullable V put(TopicPartition partition, V value) {
        return set(partition, requireNonNull(value));
    }

    @Override
    public @Nullable V remove(Object key) {
        return containsKey(key) ? set((TopicPartition) key, null) : null;
    }

    private @Nullable V set(TopicPartition partition, @Nullable V value) {
        Slots<V> slots =
                byTopic.computeIfAbsent(partition.topic(), topic -> new Slots<>(new ArrayList<>(), new ArrayList<>()));
        while (slots.keys().size() <= partition.partition()) {
            slots.keys().add(null);
            slots.values().add(null);
        }
        slots.keys().set(partition.partition(), partition);
        V old = slots.values().set(partition.partition(), value);
        size += (value == null ? 0 : 1) - (old == null ? 0 : 1);
        return old;
    }

    /** Unlike the views, it makes no entries. */
    @Override
    public void forEach(BiConsumer<? super TopicPartition, ? super V> action) {
        for (Slots<V> slots : byTopic.values()) {
            for (int index = 0; index < slots.values().size(); index++) {
                V value = slots.values().get(index);
                if (value != null) {
                    action.accept(requireNonNull(slots.keys().get(index)), value);
                }
            }
        }
    }

    @Override
    public Set<Entry<TopicPartition, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<TopicPartition, V>> iterator() {
                List<Entry<TopicPartition, V>> entries = new ArrayList<>(size);
                PartitionMap.this.forEach((partition, value) -> entries.add(Map.entry(partition, value)));
                return Collections.unmodifiableList(entries).iterator();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
