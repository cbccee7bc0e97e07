package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.NewerFormatException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What a partition remembers of one idempotent producer: enough to recognise a retry of any request in flight. */
final class ProducerState {
    private static final int REMEMBERED_BATCHES = 5;
    private static final int FIXED_BYTES = Short.BYTES + 3 * Long.BYTES + 1;
    private static final int BATCH_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

    private final Deque<Batch> recent = new ArrayDeque<>(REMEMBERED_BATCHES);
    private final short epoch;
    private long lastAppendMillis;

    ProducerState(short epoch) {
        this.epoch = epoch;
    }

    short epoch() {
        return epoch;
    }

    long lastAppendMillis() {
        return lastAppendMillis;
    }

    int nextSequence() {
        return (recent.getLast().lastSequence() + 1) & Integer.MAX_VALUE;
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

    void remember(Batch batch, long nowMillis) {
        if (recent.size() == REMEMBERED_BATCHES) {
            recent.removeFirst();
        }
        recent.addLast(batch);
        lastAppendMillis = nowMillis;
    }

    int encodedBytes() {
        return FIXED_BYTES + recent.size() * BATCH_BYTES;
    }

    void writeTo(ByteBuffer out) {
        // The two constants are kept for the producer's last transaction number and its open transaction's offset.
        out.putShort(epoch).putLong(lastAppendMillis).putLong(0).putLong(-1).put((byte) recent.size());
        for (Batch batch : recent) {
            out.putInt(batch.baseSequence())
                    .putInt(batch.lastSequence())
                    .putLong(batch.baseOffset())
                    .putLong(batch.logAppendTimeMillis());
        }
    }

    static ProducerState readFrom(ByteBuffer in) throws NewerFormatException {
        ProducerState state = new ProducerState(in.getShort());
        state.lastAppendMillis = in.getLong();
        if (in.getLong() != 0 || in.getLong() != -1) {
            throw new NewerFormatException("a producer's state has a transaction");
        }
        for (int left = in.get(); left > 0; left--) {
            state.recent.add(new Batch(in.getInt(), in.getInt(), in.getLong(), in.getLong()));
        }
        return state;
    }

    record Batch(int baseSequence, int lastSequence, long baseOffset, long logAppendTimeMillis) {}
}
