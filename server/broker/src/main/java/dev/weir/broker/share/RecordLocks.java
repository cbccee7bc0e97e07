package dev.weir.broker.share;

import dev.weir.log.share.DeliveryOutcome;
import dev.weir.log.share.DeliveryState;
import dev.weir.log.share.OffsetRuns;
import dev.weir.log.share.OffsetRuns.Range;
import dev.weir.nodesettings.ShareGroupSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * Who holds which records of a share partition. A record is available if it is not finished, not locked, and has no outcome on
 * its way into the journal. Nothing here is stored, so a new leader delivers again what was locked.
 */
final class RecordLocks {
    final DeliveryState state;

    private final OffsetRuns<Lock> held = new OffsetRuns<>();
    private final OffsetRuns<Boolean> settling = new OffsetRuns<>();

    /** No record below it is available. */
    private long searchFrom;

    private long deliveredEnd;

    /** The holder is compared by identity. */
    private record Lock(Object holder, long deadlineNanos) {}

    RecordLocks(DeliveryState state) {
        this.state = state;
    }

    long lockedRecords() {
        return held.offsetCount();
    }

    long lockedFrom(long offset) {
        return held.offsetCount()
                - held.within(0, offset).stream().mapToLong(Range::length).sum();
    }

    int rangeCount() {
        return held.rangeCount() + settling.rangeCount();
    }

    /** The first run of available offsets, which may lie past the log's end, with the number of its failed deliveries. */
    Range<Integer> firstAvailable(long logStartOffset) {
        searchFrom = Math.max(searchFrom, Math.max(logStartOffset, state.startOffset()));
        while (true) {
            Range<Integer> run = state.runAt(searchFrom);
            Range<?> taken = earlier(held.firstFrom(searchFrom), settling.firstFrom(searchFrom));
            if (run.value() == DeliveryState.FINISHED) {
                searchFrom = run.end();
            } else if (taken != null && taken.first() <= searchFrom) {
                searchFrom = taken.end();
            } else {
                return new Range<>(
                        searchFrom, taken == null ? run.end() : Math.min(run.end(), taken.first()), run.value());
            }
        }
    }

    private static @Nullable Range<?> earlier(@Nullable Range<?> one, @Nullable Range<?> other) {
        return one == null || (other != null && other.first() < one.first()) ? other : one;
    }

    void lock(long first, long end, Object holder, long deadlineNanos) {
        held.put(first, end, new Lock(holder, deadlineNanos));
        deliveredEnd = Math.max(deliveredEnd, end);
    }

    /** Kafka's error unless the holder has every record. As there, what lies below the start is passed over. */
    ApiError check(Acknowledgements acknowledged, Object holder, long logStartOffset, boolean allowsRenewal) {
        for (Range<Byte> run : acknowledged.runs()) {
            long first = Math.max(run.first(), Math.max(logStartOffset, state.startOffset()));
            if (first >= run.end()) {
                continue;
            }
            if (run.end() > deliveredEnd && held.rangeCount() > 0) {
                return new ApiError(
                        Errors.INVALID_REQUEST,
                        "Offset " + (run.end() - 1) + " lies past the records that were delivered.");
            } else if (run.value() == Acknowledgements.RENEW && !allowsRenewal) {
                return new ApiError(
                        Errors.INVALID_RECORD_STATE,
                        "The group's " + ShareGroupSettings.RENEW_ACKNOWLEDGE_ENABLE + " is off.");
            } else if (heldBy(holder, first, run.end()).stream()
                            .mapToLong(Range::length)
                            .sum()
                    < run.end() - first) {
                return new ApiError(
                        Errors.INVALID_RECORD_STATE,
                        "The consumer does not hold all of offsets %d to %d. Its lock may have run out, or the partition's leader changed."
                                .formatted(first, run.end() - 1));
            }
        }
        return ApiError.NONE;
    }

    /** For what has passed {@link #check}. Returns the outcomes to store. */
    List<Range<DeliveryOutcome>> acknowledge(
            Acknowledgements acknowledged, Object holder, long renewedNanos, int deliveryLimit) {
        List<Range<DeliveryOutcome>> outcomes = new ArrayList<>();
        for (Range<Byte> run : acknowledged.runs()) {
            for (Range<Lock> part : heldBy(holder, run.first(), run.end())) {
                switch (run.value()) {
                    case Acknowledgements.RENEW -> lock(part.first(), part.end(), holder, renewedNanos);
                    case Acknowledgements.RELEASE -> release(part, deliveryLimit, outcomes);
                    case Acknowledgements.ACCEPT ->
                        outcomes.add(settle(part.first(), part.end(), DeliveryOutcome.ACCEPTED));
                    case Acknowledgements.REJECT ->
                        outcomes.add(settle(part.first(), part.end(), DeliveryOutcome.REJECTED));
                    default -> outcomes.add(settle(part.first(), part.end(), DeliveryOutcome.SKIPPED));
                }
            }
        }
        return outcomes;
    }

    private List<Range<Lock>> heldBy(Object holder, long first, long end) {
        List<Range<Lock>> parts = held.within(first, end);
        parts.removeIf(part -> part.value().holder() != holder);
        return parts;
    }

    List<Range<DeliveryOutcome>> releaseAllOf(Object holder, int deliveryLimit) {
        return releaseWhere(lock -> lock.holder() == holder, deliveryLimit);
    }

    List<Range<DeliveryOutcome>> releaseExpired(long nowNanos, int deliveryLimit) {
        return releaseWhere(lock -> lock.deadlineNanos() - nowNanos <= 0, deliveryLimit);
    }

    /** Empty if nothing is locked. */
    OptionalLong nanosUntilExpiry(long nowNanos) {
        return held.all().stream()
                .mapToLong(range -> range.value().deadlineNanos() - nowNanos)
                .min();
    }

    private List<Range<DeliveryOutcome>> releaseWhere(Predicate<Lock> test, int deliveryLimit) {
        List<Range<DeliveryOutcome>> outcomes = new ArrayList<>();
        held.all().stream()
                .filter(range -> test.test(range.value()))
                .toList()
                .forEach(range -> release(range, deliveryLimit, outcomes));
        return outcomes;
    }

    private void release(Range<Lock> range, int deliveryLimit, List<Range<DeliveryOutcome>> outcomes) {
        for (long offset = range.first(); offset < range.end(); ) {
            Range<Integer> run = state.runAt(offset);
            long end = Math.min(run.end(), range.end());
            outcomes.add(settle(
                    offset,
                    end,
                    run.value() + 1 >= deliveryLimit ? DeliveryOutcome.EXHAUSTED : DeliveryOutcome.RELEASED));
            offset = end;
        }
    }

    /** The offsets stay unavailable until they are passed to {@link #settled}. */
    Range<DeliveryOutcome> settle(long first, long end, DeliveryOutcome outcome) {
        held.remove(first, end);
        settling.put(first, end, true);
        return new Range<>(first, end, outcome);
    }

    /** From now on the stored state alone speaks for these offsets. */
    void settled(List<Range<DeliveryOutcome>> outcomes) {
        for (Range<DeliveryOutcome> range : outcomes) {
            settling.remove(range.first(), range.end());
            searchFrom = Math.min(searchFrom, range.first());
        }
    }
}
