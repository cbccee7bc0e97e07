package dev.weir.broker.produce;

import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchRejection;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * Finds the transaction of each transactional batch on its way into one lane. Only a producer's first batches in a
 * partition wait for the coordinator, and its later ones queue behind them. Belongs to the lane's loop.
 */
final class TransactionGate {
    private final Lane lane;
    /** Each batch holds memory that its connection is charged for, which bounds them. */
    private final Map<Writer, Queue<Batch>> waiting = new HashMap<>();

    TransactionGate(Lane lane) {
        this.lane = lane;
    }

    boolean isFor(Lane other) {
        return lane.equals(other);
    }

    void append(Batch batch) {
        Writer writer = new Writer(
                batch.request().partition(), batch.enrolment().producer().id());
        Queue<Batch> queue = waiting.computeIfAbsent(writer, unused -> new ArrayDeque<>(2));
        queue.add(batch);
        if (queue.size() == 1) {
            drain(writer, queue);
        }
    }

    /** A batch stays at the head until it has gone to the lane, since its answer may bring the next one here. */
    private void drain(Writer writer, Queue<Batch> queue) {
        for (Batch batch; (batch = queue.peek()) != null; queue.remove()) {
            PartitionLog partition = lane.partition(writer.partition());
            TransactionNumber open = partition == null
                    ? null
                    : partition.openTransactionOf(batch.enrolment().producer());
            if (open == null) {
                batch.enrolment().whenAnswered(lane.loop(), enrolled -> onEnrolled(writer, queue, enrolled));
                return;
            }
            lane.append(batch.request(), open, batch.appended());
        }
        waiting.remove(writer);
    }

    private void onEnrolled(Writer writer, Queue<Batch> queue, EnrolmentResult enrolled) {
        Batch batch = queue.element();
        BatchRejection rejection = batch.enrolment().rejectionOf(enrolled, writer.partition());
        if (rejection == null) {
            lane.append(batch.request(), enrolled.number(), batch.appended());
        } else {
            batch.rejected().accept(rejection);
        }
        queue.remove();
        drain(writer, queue);
    }

    /** Exactly one of the two callbacks runs. */
    record Batch(
            AppendRequest request,
            RequestEnrolment enrolment,
            Consumer<AppendResult> appended,
            Consumer<BatchRejection> rejected) {}

    private record Writer(PartitionId partition, long producerId) {}
}
