package dev.weir.log.transaction;

import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * A coordinator's word that a transaction has ended.
 *
 * @param producer with the epoch that the producer has from now on, which fences its earlier batches
 * @param coordinatorEpoch only for tools to show: it is the number that keeps a stale marker out
 */
public record TransactionMarker(
        ProducerIdentity producer, TransactionNumber number, TransactionDecision decision, int coordinatorEpoch) {
    public static final int BYTES = 2 * Long.BYTES + Short.BYTES + 1 + Integer.BYTES;

    public static TransactionMarker readFrom(ByteBuffer in) {
        return new TransactionMarker(
                new ProducerIdentity(in.getLong(), in.getShort()),
                new TransactionNumber(in.getLong()),
                TransactionDecision.of(in.get() != 0),
                in.getInt());
    }

    /** The marker that a control batch stands for. */
    public static TransactionMarker in(ByteBuffer controlBatch, TransactionNumber number) {
        RecordBatch batch =
                MemoryRecords.readableRecords(controlBatch.duplicate()).firstBatch();
        EndTransactionMarker end =
                EndTransactionMarker.deserialize(batch.iterator().next());
        return new TransactionMarker(
                new ProducerIdentity(batch.producerId(), batch.producerEpoch()),
                number,
                TransactionDecision.of(end.controlType() == ControlRecordType.COMMIT),
                end.coordinatorEpoch());
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(producer.id()).putShort(producer.epoch());
        out.putLong(number.value()).put(decision.code()).putInt(coordinatorEpoch);
    }

    /** The control batch that consumers see. It takes one offset. */
    public ByteBuffer toBatch(long timestamp) {
        ControlRecordType type =
                decision == TransactionDecision.COMMIT ? ControlRecordType.COMMIT : ControlRecordType.ABORT;
        return MemoryRecords.withEndTransactionMarker(
                        timestamp, producer.id(), producer.epoch(), new EndTransactionMarker(type, coordinatorEpoch))
                .buffer();
    }
}
