package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The durable offsets of one group. */
final class GroupOffsets {
    private final Map<TopicId, SortedMap<Integer, CommittedOffset>> byTopic = new LinkedHashMap<>();

    boolean isEmpty() {
        return byTopic.isEmpty();
    }

    int size() {
        return byTopic.values().stream().mapToInt(Map::size).sum();
    }

    Set<TopicId> topics() {
        return byTopic.keySet();
    }

    /** By rising partition index. */
    SortedMap<Integer, CommittedOffset> of(TopicId topic) {
        return byTopic.getOrDefault(topic, Collections.emptySortedMap());
    }

    List<PartitionId> partitionsWhere(BiPredicate<PartitionId, CommittedOffset> condition) {
        List<PartitionId> found = new ArrayList<>();
        byTopic.forEach((topic, offsets) -> offsets.forEach((index, offset) -> {
            PartitionId partition = new PartitionId(topic, index);
            if (condition.test(partition, offset)) {
                found.add(partition);
            }
        }));
        return found;
    }

    @Nullable
    CommittedOffset get(PartitionId partition) {
        return of(partition.topic()).get(partition.index());
    }

    /** Returns the arrival of the offset that it puts, or 0. */
    long replay(FieldReader key, byte @Nullable [] value) {
        PartitionId partition = key.partition();
        if (value == null) {
            byTopic.computeIfPresent(partition.topic(), (topic, offsets) -> {
                offsets.remove(partition.index());
                return offsets.isEmpty() ? null : offsets;
            });
            return 0;
        }
        CommittedOffset offset = OffsetRecords.readOffset(value);
        byTopic.computeIfAbsent(partition.topic(), topic -> new TreeMap<>()).put(partition.index(), offset);
        return offset.arrival();
    }
}
