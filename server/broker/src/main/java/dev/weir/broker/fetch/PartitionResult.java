package dev.weir.broker.fetch;

import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.partition.EpochEnd;
import dev.weir.log.transaction.AbortedTransaction;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a worker has to say of one partition. Its receiver releases the records.
 *
 * @param diverging where the client's last epoch really ended, if the client has read past that
 * @param aborted what a {@code read_committed} client must drop from the records, by rising first offset
 * @param emptyBatch if no record is left up to the end, a batch that takes the client there
 * @param preferredReplica the follower that the client is sent to, or -1
 */
record PartitionResult(
        PartitionKey key,
        long rank,
        Errors error,
        long startOffset,
        long stableOffset,
        long endOffset,
        @Nullable EpochEnd diverging,
        List<AbortedTransaction> aborted,
        FetchedRecords records,
        @Nullable BatchHeader emptyBatch,
        int preferredReplica) {

    static PartitionResult failed(PartitionKey key, long rank, Errors error) {
        return new PartitionResult(
                key, rank, error, -1, -1, -1, null, List.of(), new FetchedRecords(), null, ReadReplicas.LEADER);
    }
}
