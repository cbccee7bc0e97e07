package dev.weir.broker.group;

import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.log.PartitionId;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The durable offsets that transactions have sent to one group, and that await their markers. */
final class PendingOffsets {
    private final Map<Long, Pending> byProducer = new LinkedHashMap<>();

    boolean isEmpty() {
        return byProducer.isEmpty();
    }

    boolean contains(PartitionId partition) {
        return byProducer.values().stream()
                .anyMatch(pending -> pending.offsets().containsKey(partition));
    }

    void put(long producerId, TransactionNumber number, PartitionId partition, CommittedOffset offset) {
        byProducer
                .computeIfAbsent(producerId, unused -> new Pending(number, new LinkedHashMap<>()))
                .offsets()
                .put(partition, offset);
    }

    /** Nothing, if the marker is left over from an earlier transaction. */
    Map<PartitionId, CommittedOffset> endedBy(TransactionMarker marker) {
        Pending pending = byProducer.get(marker.producer().id());
        return pending == null || pending.number().isAfter(marker.number()) ? Map.of() : pending.offsets();
    }

    void remove(long producerId) {
        byProducer.remove(producerId);
    }

    void clear() {
        byProducer.clear();
    }

    List<TableChange> removals(String groupId) {
        List<TableChange> changes = new ArrayList<>();
        byProducer.forEach((producerId, pending) -> pending.offsets()
                .keySet()
                .forEach(partition -> changes.add(GroupRecords.removePending(groupId, producerId, partition))));
        return changes;
    }

    private record Pending(TransactionNumber number, Map<PartitionId, CommittedOffset> offsets) {}
}
