package dev.weir.log.share;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** What one share group has finished of one partition, and how often it has been given the rest. Locks are not stored. */
public final class DeliveryState {
    /** In place of a delivery count, for a record that is never delivered again. */
    public static final int FINISHED = -1;

    /** What a run of offsets takes here, and in the copies that a checkpoint makes. */
    public static final long RANGE_BYTES = 200;

    private static final int OUTCOMES = DeliveryOutcome.values().length;

    private final long epoch;
    private final OffsetRuns<Integer> deliveries = new OffsetRuns<>();
    private final long[] totals = new long[OUTCOMES];
    private long startOffset;
    private long changedMillis;
    long lastOrder;

    DeliveryState(long order, long startOffset, long nowMillis) {
        epoch = order;
        lastOrder = order;
        changedMillis = nowMillis;
        this.startOffset = startOffset;
    }

    /** The number of the order that began it. */
    public long epoch() {
        return epoch;
    }

    public long lastOrder() {
        return lastOrder;
    }

    /** All below it is finished. It lies below the log's start if records were deleted before they were finished. */
    public long startOffset() {
        return startOffset;
    }

    /** When it began, or a delivery last ended, by the lane's clock. */
    public long changedMillis() {
        return changedMillis;
    }

    /** How many deliveries have ended so since the state began. */
    @SuppressWarnings("EnumOrdinal")
    public long total(DeliveryOutcome outcome) {
        return totals[outcome.ordinal()];
    }

    /** The run that begins at an offset, which is not below the start: how many deliveries have failed, or {@link #FINISHED}. */
    public OffsetRuns.Range<Integer> runAt(long offset) {
        OffsetRuns.Range<Integer> next = deliveries.firstFrom(offset);
        return next != null && next.first() <= offset
                ? new OffsetRuns.Range<>(offset, next.end(), next.value())
                : new OffsetRuns.Range<>(offset, next == null ? Long.MAX_VALUE : next.first(), 0);
    }

    /** How many offsets from this one on are finished, although an earlier one may not be. */
    public long finishedFrom(long offset) {
        return deliveries.within(offset, Long.MAX_VALUE).stream()
                .filter(range -> range.value() == FINISHED)
                .mapToLong(OffsetRuns.Range::length)
                .sum();
    }

    @SuppressWarnings("EnumOrdinal")
    void settle(List<OffsetRuns.Range<DeliveryOutcome>> outcomes, long logStartOffset, long nowMillis) {
        changedMillis = nowMillis;
        for (OffsetRuns.Range<DeliveryOutcome> ended : outcomes) {
            for (long offset = Math.max(ended.first(), startOffset); offset < ended.end(); ) {
                OffsetRuns.Range<Integer> run = runAt(offset);
                long end = Math.min(run.end(), ended.end());
                if (run.value() != FINISHED) {
                    deliveries.put(offset, end, ended.value() == DeliveryOutcome.RELEASED ? run.value() + 1 : FINISHED);
                    totals[ended.value().ordinal()] += end - offset;
                }
                offset = end;
            }
        }
        if (logStartOffset > startOffset) {
            totals[DeliveryOutcome.DELETED.ordinal()] +=
                    logStartOffset - startOffset - finishedFrom(startOffset) + finishedFrom(logStartOffset);
            startOffset = logStartOffset;
        }
        OffsetRuns.Range<Integer> first = runAt(startOffset);
        startOffset = first.value() == FINISHED ? first.end() : startOffset;
        deliveries.remove(0, startOffset);
    }

    int rangeCount() {
        return deliveries.rangeCount();
    }

    int encodedBytes() {
        return (4 + OUTCOMES) * Long.BYTES + Integer.BYTES + rangeCount() * (2 * Long.BYTES + Short.BYTES);
    }

    void writeTo(ByteBuffer out) {
        out.putLong(epoch).putLong(startOffset).putLong(changedMillis).putLong(lastOrder);
        Arrays.stream(totals).forEach(out::putLong);
        out.putInt(rangeCount());
        deliveries
                .all()
                .forEach(range -> out.putLong(range.first())
                        .putLong(range.end())
                        .putShort(range.value().shortValue()));
    }

    static DeliveryState readFrom(ByteBuffer in) {
        DeliveryState state = new DeliveryState(in.getLong(), in.getLong(), in.getLong());
        state.lastOrder = in.getLong();
        Arrays.setAll(state.totals, unused -> in.getLong());
        for (int left = in.getInt(); left > 0; left--) {
            state.deliveries.put(in.getLong(), in.getLong(), (int) in.getShort());
        }
        return state;
    }
}
