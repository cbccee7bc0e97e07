package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.NewerFormatException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The idempotent producers of one partition. Deleting records does not touch them. */
final class Producers {
    private final Map<Long, ProducerState> idleLongestFirst = new LinkedHashMap<>();
    private long highestExpiredId = -1;

    /** Returns null if the batch is to be appended, and otherwise the answer to it. */
    @Nullable
    AppendResult check(BatchHeader batch, long startOffset) {
        if (batch.producerId() < 0) {
            return null;
        }
        ProducerState state = idleLongestFirst.get(batch.producerId());
        if (state == null) {
            // Taking any first sequence would let a second batch overtake a first that was refused.
            boolean mayStart = batch.baseSequence() == 0 || batch.producerId() <= highestExpiredId;
            return mayStart ? null : refusal(AppendResult.Status.UNKNOWN_PRODUCER, startOffset);
        }
        if (batch.producerEpoch() < state.epoch()) {
            return refusal(AppendResult.Status.STALE_PRODUCER_EPOCH, startOffset);
        }
        boolean sameEpoch = batch.producerEpoch() == state.epoch();
        ProducerState.Batch original = sameEpoch ? state.originalOf(batch) : null;
        if (original != null) {
            return new AppendResult(
                    AppendResult.Status.DUPLICATE, original.baseOffset(), original.logAppendTimeMillis(), startOffset);
        }
        return batch.baseSequence() == (sameEpoch ? state.nextSequence() : 0)
                ? null
                : refusal(AppendResult.Status.OUT_OF_ORDER_SEQUENCE, startOffset);
    }

    private static AppendResult refusal(AppendResult.Status status, long startOffset) {
        return new AppendResult(status, -1, -1, startOffset);
    }

    void appended(BatchHeader batch, long logAppendTimeMillis, long nowMillis) {
        if (batch.producerId() >= 0) {
            ProducerState state = idleLongestFirst.remove(batch.producerId());
            if (state == null || state.epoch() != batch.producerEpoch()) {
                state = new ProducerState(batch.producerEpoch());
            }
            state.remember(
                    new ProducerState.Batch(
                            batch.baseSequence(), batch.lastSequence(), batch.baseOffset(), logAppendTimeMillis),
                    nowMillis);
            idleLongestFirst.put(batch.producerId(), state);
        }
    }

    boolean anyIdleSince(long millis) {
        return !idleLongestFirst.isEmpty()
                && idleLongestFirst.values().iterator().next().lastAppendMillis() <= millis;
    }

    void expireIdleSince(long millis) {
        while (anyIdleSince(millis)) {
            long id = idleLongestFirst.keySet().iterator().next();
            idleLongestFirst.remove(id);
            countAsExpired(id);
        }
    }

    void countAsExpired(long id) {
        highestExpiredId = Math.max(highestExpiredId, id);
    }

    int encodedBytes() {
        int bytes = Long.BYTES + Integer.BYTES;
        for (ProducerState state : idleLongestFirst.values()) {
            bytes += Long.BYTES + state.encodedBytes();
        }
        return bytes;
    }

    void writeTo(ByteBuffer out) {
        out.putLong(highestExpiredId).putInt(idleLongestFirst.size());
        idleLongestFirst.forEach((id, state) -> state.writeTo(out.putLong(id)));
    }

    void readFrom(ByteBuffer in) throws NewerFormatException {
        highestExpiredId = in.getLong();
        for (int left = in.getInt(); left > 0; left--) {
            idleLongestFirst.put(in.getLong(), ProducerState.readFrom(in));
        }
    }
}
