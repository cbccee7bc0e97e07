package dev.weir.admin.records;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Tells which batches of one fetch belong to aborted transactions. */
final class AbortedBatches {
    private final Queue<AbortedTransaction> ahead =
            new PriorityQueue<>(Comparator.comparingLong(AbortedTransaction::firstOffset));
    private final Set<Long> abortingProducers = new HashSet<>();

    AbortedBatches(@Nullable List<AbortedTransaction> transactions) {
        if (transactions != null) {
            ahead.addAll(transactions);
        }
    }

    /** Ask about every batch, markers included, in the order of their offsets. */
    boolean includes(RecordBatch batch) {
        while (!ahead.isEmpty() && ahead.element().firstOffset() <= batch.lastOffset()) {
            abortingProducers.add(ahead.remove().producerId());
        }
        if (batch.isControlBatch()) {
            return abortingProducers.remove(batch.producerId());
        }
        return batch.isTransactional() && abortingProducers.contains(batch.producerId());
    }
}
