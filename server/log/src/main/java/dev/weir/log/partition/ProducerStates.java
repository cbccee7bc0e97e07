package dev.weir.log.partition;

import static java.util.Objects.requireNonNull;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The idempotent producers of one partition. Deleting records does not touch them. */
final class ProducerStates {
    /** However short the idle limit, an ended transaction is remembered for longer than a late append can wait. */
    private static final long ENDED_TRANSACTION_GRACE_MILLIS = 10 * 60 * 1000;

    /** A newcomer beyond the limit takes the place of a producer only once that one has given up retrying. */
    static final long DISPLACEABLE_AFTER_MILLIS = 10 * 60 * 1000;

    private final Map<Long, ProducerState> idleLongestFirst = new LinkedHashMap<>();
    private final PartitionTransactions transactions;
    private long highestExpiredId = -1;

    ProducerStates(PartitionTransactions transactions) {
        this.transactions = transactions;
    }

    /** Returns null if the batch is to be appended, and otherwise the answer to it. */
    @Nullable
    AppendResult check(BatchHeader batch, TransactionNumber transaction, long startOffset, long nowMillis) {
        if (batch.producerId() < 0) {
            return null;
        }
        ProducerState state = idleLongestFirst.get(batch.producerId());
        if (state != null && batch.producerEpoch() < state.epoch()) {
            return refusal(AppendResult.Status.STALE_PRODUCER_EPOCH, startOffset);
        }
        // This comes before the search for an original, which may have been aborted.
        if ((batch.isTransactional() && hasEnded(batch.producerId(), transaction))
                || !transactions.admits(batch.producerId(), transaction)) {
            return refusal(AppendResult.Status.OUTSIDE_TRANSACTION, startOffset);
        }
        if (state == null) {
            if (idleLongestFirst.size() >= PartitionLog.MAX_PRODUCERS
                    && !anyIdleSince(nowMillis - DISPLACEABLE_AFTER_MILLIS)) {
                return refusal(AppendResult.Status.TOO_MANY_PRODUCERS, startOffset);
            }
            // Taking any first sequence would let a second batch overtake a first that was refused.
            boolean mayStart = batch.baseSequence() == 0 || batch.producerId() <= highestExpiredId;
            AppendResult.Status gap = batch.isTransactional()
                    ? AppendResult.Status.OUT_OF_ORDER_SEQUENCE
                    : AppendResult.Status.UNKNOWN_PRODUCER;
            return mayStart ? null : refusal(gap, startOffset);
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

    boolean contains(long producerId) {
        return idleLongestFirst.containsKey(producerId);
    }

    int size() {
        return idleLongestFirst.size();
    }

    boolean hasEnded(long producerId, TransactionNumber transaction) {
        return !transaction.isAfter(lastEndedOf(producerId));
    }

    TransactionNumber lastEndedOf(long producerId) {
        ProducerState state = idleLongestFirst.get(producerId);
        return state == null ? TransactionNumber.NONE : state.lastEnded();
    }

    boolean isCurrent(ProducerIdentity producer) {
        ProducerState state = idleLongestFirst.get(producer.id());
        return state != null && state.epoch() == producer.epoch();
    }

    void appended(BatchHeader batch, AppendStamp stamp) {
        if (batch.producerId() >= 0) {
            ProducerState state =
                    Objects.requireNonNullElseGet(idleLongestFirst.remove(batch.producerId()), ProducerState::new);
            state.appended(batch, stamp);
            idleLongestFirst.put(batch.producerId(), state);
            if (idleLongestFirst.size() > PartitionLog.MAX_PRODUCERS) {
                idleSince(stamp.laneMillis() - DISPLACEABLE_AFTER_MILLIS)
                        .findFirst()
                        .ifPresent(this::expire);
            }
        }
    }

    /** Call it once the marker has been {@linkplain #appended appended}. */
    void ended(TransactionMarker marker) {
        requireNonNull(idleLongestFirst.get(marker.producer().id())).ended(marker);
    }

    List<ActiveProducer> describe() {
        List<ActiveProducer> described = new ArrayList<>();
        idleLongestFirst.forEach((id, state) -> {
            PartitionTransactions.Open open = transactions.openOf(id);
            described.add(state.describe(id, open == null ? -1 : open.firstOffset()));
        });
        return described;
    }

    boolean anyIdleSince(long millis) {
        return !idleLongestFirst.isEmpty() && idleSince(millis).findAny().isPresent();
    }

    void expireIdleSince(long millis) {
        idleSince(millis).toList().forEach(this::expire);
    }

    /** Unlike an expiry, it leaves no trace of the producer. */
    void forget(long id) {
        idleLongestFirst.remove(id);
    }

    private void expire(long id) {
        idleLongestFirst.remove(id);
        countAsExpired(id);
    }

    private Stream<Long> idleSince(long millis) {
        return idleLongestFirst.entrySet().stream()
                .takeWhile(producer -> producer.getValue().lastAppendMillis() <= millis)
                .filter(producer -> !producer.getValue().lastEnded().isAfter(TransactionNumber.NONE)
                        || producer.getValue().lastAppendMillis() + ENDED_TRANSACTION_GRACE_MILLIS <= millis)
                .map(Map.Entry::getKey)
                .filter(id -> transactions.openOf(id) == null);
    }

    void setTimeBack(long millis) {
        idleLongestFirst.values().forEach(state -> state.setTimeBack(millis));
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

    void readFrom(ByteBuffer in) {
        idleLongestFirst.clear();
        highestExpiredId = in.getLong();
        for (int left = in.getInt(); left > 0; left--) {
            idleLongestFirst.put(in.getLong(), ProducerState.readFrom(in));
        }
    }
}
