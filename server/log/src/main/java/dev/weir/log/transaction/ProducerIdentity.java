package dev.weir.log.transaction;

import dev.weir.log.batch.BatchHeader;
import org.apache.kafka.common.record.internal.RecordBatch;

/** One incarnation of a producer. A higher epoch of the same id fences it. */
public record ProducerIdentity(long id, short epoch) {
    public static final ProducerIdentity NONE =
            new ProducerIdentity(RecordBatch.NO_PRODUCER_ID, RecordBatch.NO_PRODUCER_EPOCH);

    public static ProducerIdentity of(BatchHeader batch) {
        return new ProducerIdentity(batch.producerId(), batch.producerEpoch());
    }
}
