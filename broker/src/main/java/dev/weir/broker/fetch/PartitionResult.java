package dev.weir.broker.fetch;

import dev.weir.log.partition.EpochEnd;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a worker has to say of one partition. Its receiver releases the records.
 *
 * @param diverging where the client's last epoch really ended, if the client has read past that
 */
record PartitionResult(
        PartitionKey key,
        long rank,
        Errors error,
        long startOffset,
        long endOffset,
        @Nullable EpochEnd diverging,
        FetchedRecords records) {

    static PartitionResult failed(PartitionKey key, long rank, Errors error) {
        return new PartitionResult(key, rank, error, -1, -1, null, new FetchedRecords());
    }
}
