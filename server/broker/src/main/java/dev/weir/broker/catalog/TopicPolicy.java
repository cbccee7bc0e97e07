package dev.weir.broker.catalog;

import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.RollPolicy;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * A topic's settings in the form that the data path reads.
 *
 * @param compaction null unless {@code cleanup.policy} lists "compact"
 * @param deletes whether {@code cleanup.policy} lists "delete"
 * @param retention {@link RetentionPolicy#FOREVER} unless the topic deletes
 * @param writeCaching whether appends are acknowledged before they are synced
 * @param compression null if batches are stored as they were sent
 * @param tier null if the topic wants nothing of the object store
 */
public record TopicPolicy(
        @Nullable CompactionPolicy compaction,
        boolean deletes,
        RetentionPolicy retention,
        RollPolicy rollPolicy,
        boolean writeCaching,
        int maxBatchBytes,
        int minInSyncReplicas,
        TimestampType timestampType,
        long timestampBeforeMaxMillis,
        long timestampAfterMaxMillis,
        @Nullable Compression compression,
        @Nullable TierPolicy tier,
        boolean validatesKeyIds,
        boolean validatesValueIds) {

    public boolean compacts() {
        return compaction != null;
    }
}
