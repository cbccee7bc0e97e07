package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * What a partition remembers of one idempotent producer: enough to recognise a retry of any request in flight, and
 * anything that is left over from a transaction that has ended.
 */
final class ProducerState {
    private static final int REMEMBERED_BATCHES = 5;
    private static final int FIXED_BYTES = Short.BYTES + 3 * Long.BYTES + Integer.BYTES + 1;
    private static final int BATCH_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

    private final Deque<Batch> recent = new ArrayDeque<>(REMEMBERED_BATCHES);
    private short epoch = RecordBatch.NO_PRODUCER_EPOCH;
    private long lastAppendMillis;
    private long lastTimestamp;
    private TransactionNumber lastEnded = TransactionNumber.NONE;
    private int coordinatorEpoch = -1;

    short epoch() {
        return epoch;
    }

    long lastAppendMillis() {
        return lastAppendMillis;
    }

    void setTimeBack(long millis) {
        lastAppendMillis = Math.min(lastAppendMillis, millis);
    }

    TransactionNumber lastEnded() {
        return lastEnded;
    }

    int nextSequence() {
        return (lastSequence() + 1) & Integer.MAX_VALUE;
    }

    private int lastSequence() {
        return recent.isEmpty() ? RecordBatch.NO_SEQUENCE : recent.getLast().lastSequence();
    }

    @Nullable
    Batch originalOf(BatchHeader retry) {
        for (Batch batch : recent) {
            if (batch.baseSequence() == retry.baseSequence() && batch.lastSequence() == retry.lastSequence()) {
                return batch;
            }
        }
        return null;
    }

    void appended(BatchHeader batch, AppendStamp stamp) {
        if (batch.producerEpoch() > epoch) {
            epoch = batch.producerEpoch();
            recent.clear();
        }
        lastAppendMillis = stamp.laneMillis();
        lastTimestamp = batch.maxTimestamp();
        if (!batch.isControl()) {
            if (recent.size() == REMEMBERED_BATCHES) {
                recent.removeFirst();
            }
            recent.addLast(new Batch(
                    batch.baseSequence(), batch.lastSequence(), batch.baseOffset(), stamp.logAppendTimeMillis()));
        }
    }

    void ended(TransactionMarker marker) {
        lastEnded = marker.number();
        coordinatorEpoch = marker.coordinatorEpoch();
    }

    ActiveProducer describe(long producerId, long transactionFirstOffset) {
        return new ActiveProducer(
                new ProducerIdentity(producerId, epoch),
                lastSequence(),
                lastTimestamp,
                coordinatorEpoch,
                transactionFirstOffset);
    }

    int encodedBytes() {
        return FIXED_BYTES + recent.size() * BATCH_BYTES;
    }

    void writeTo(ByteBuffer out) {
        out.putShort(epoch).putLong(lastAppendMillis).putLong(lastTimestamp);
        out.putLong(lastEnded.value()).putInt(coordinatorEpoch).put((byte) recent.size());
        for (Batch batch : recent) {
            out.putInt(batch.baseSequence())
                    .putInt(batch.lastSequence())
                    .putLong(batch.baseOffset())
                    .putLong(batch.logAppendTimeMillis());
        }
    }

    static ProducerState readFrom(ByteBuffer in) {
        ProducerState state = new ProducerState();
        state.epoch = in.getShort();
        state.lastAppendMillis = in.getLong();
        state.lastTimestamp = in.getLong();
        state.lastEnded = new TransactionNumber(in.getLong());
        state.coordinatorEpoch = in.getInt();
        for (int left = in.get(); left > 0; left--) {
            state.recent.add(new Batch(in.getInt(), in.getInt(), in.getLong(), in.getLong()));
        }
        return state;
    }

    record Batch(int baseSequence, int lastSequence, long baseOffset, long logAppendTimeMillis) {}
}
