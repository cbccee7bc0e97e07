package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps each aborted transaction in a checkpoint record of its own, so that a checkpoint writes only the new ones. */
final class AbortedRecords {
    static final byte KIND = 4;

    private final Map<PartitionId, AbortedIndex> checkpointed = new HashMap<>();
    private final Map<PartitionId, List<AbortedTransaction>> restored = new HashMap<>();

    /** Adds what has changed in a partition since the last call. */
    void drainInto(CheckpointChanges changes, PartitionId partition, AbortedIndex now) {
        AbortedIndex before = Objects.requireNonNullElse(checkpointed.remove(partition), AbortedIndex.EMPTY);
        before.except(now).forEach(gone -> changes.remove(keyOf(partition, gone)));
        now.except(before).forEach(added -> changes.put(keyOf(partition, added), added.encode()));
        if (now.size() > 0) {
            checkpointed.put(partition, now);
        }
    }

    void forgetCheckpointed() {
        checkpointed.clear();
    }

    private static byte[] keyOf(PartitionId partition, AbortedTransaction aborted) {
        ByteBuffer key = ByteBuffer.allocate(1 + PartitionId.BYTES + Long.BYTES).put(KIND);
        partition.writeTo(key);
        return key.putLong(aborted.markerOffset()).array();
    }

    /** Takes one record, whose key is positioned after its kind. */
    void restore(ByteBuffer key, ByteBuffer value) {
        restored.computeIfAbsent(PartitionId.readFrom(key), unused -> new ArrayList<>())
                .add(AbortedTransaction.decode(key.getLong(), value));
    }

    /** Gives a partition its index, once every record has been restored. */
    void handOver(PartitionLog partition) {
        List<AbortedTransaction> found = restored.remove(partition.id());
        if (found != null) {
            partition.restoreAborted(AbortedIndex.of(found));
            checkpointed.put(partition.id(), partition.aborted());
        }
    }
}
