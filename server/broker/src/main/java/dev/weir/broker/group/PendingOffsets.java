package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.broker.group.store.OffsetRecords.Pending;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionMarker;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The durable offsets that transactions have sent to one group, and that await their markers. */
final class PendingOffsets {
    private final Map<Long, Map<PartitionId, Pending>> byProducer = new HashMap<>();

    boolean isEmpty() {
        return byProducer.isEmpty();
    }

    boolean contains(PartitionId partition) {
        return byProducer.values().stream().anyMatch(offsets -> offsets.containsKey(partition));
    }

    /** Nothing, if the marker is left over from an earlier transaction. */
    Map<PartitionId, CommittedOffset> endedBy(TransactionMarker marker) {
        return byProducer.getOrDefault(marker.producer().id(), Map.of()).entrySet().stream()
                .filter(pending -> !pending.getValue().number().isAfter(marker.number()))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, pending -> pending.getValue().offset()));
    }

    Stream<TableChange> removals(String groupId) {
        return byProducer.entrySet().stream()
                .flatMap(producer -> producer.getValue().keySet().stream()
                        .map(partition -> OffsetRecords.removePending(groupId, producer.getKey(), partition)));
    }

    /** Returns the arrival of the offset that it puts, or 0. */
    long replay(FieldReader key, byte @Nullable [] value) {
        long producerId = key.int64();
        PartitionId partition = key.partition();
        if (value == null) {
            byProducer.computeIfPresent(producerId, (unused, offsets) -> {
                offsets.remove(partition);
                return offsets.isEmpty() ? null : offsets;
            });
            return 0;
        }
        Pending pending = OffsetRecords.readPending(value);
        byProducer.computeIfAbsent(producerId, unused -> new HashMap<>()).put(partition, pending);
        return pending.offset().arrival();
    }
}
