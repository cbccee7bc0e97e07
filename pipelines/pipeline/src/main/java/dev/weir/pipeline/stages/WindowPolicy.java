package dev.weir.pipeline.stages;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Benthos's {@code system_window}. A window has the timestamps after its start, up to and including its end. Times are
 * nanoseconds since 1970.
 *
 * @param step from the end of one window to that of the next: the slide, or else the size
 */
public record WindowPolicy(Mapping timestamp, Duration size, Duration step, Duration offset, Duration allowedLateness) {
    /** Benthos counts windows from the year 1, which shows in a size that does not divide a day: weeks begin on Monday. */
    private static final BigInteger NANOS_BEFORE_1970 =
            BigInteger.valueOf(62_135_596_800L).multiply(BigInteger.valueOf(1_000_000_000));

    private static final Duration LONGEST_QUIET = Duration.ofSeconds(5);

    /** How long a window that gets records after its time waits for more of them. */
    public Duration quiet() {
        return Collections.min(List.of(size, LONGEST_QUIET));
    }

    boolean slides() {
        return !step.equals(size);
    }

    /** Changes with whatever decides which windows a message is in. It is stored. */
    int layout() {
        return (size.toNanos() + " " + step.toNanos() + " " + phaseNanos() + " " + timestamp).hashCode();
    }

    /** Where within a step the windows end. */
    long phaseNanos() {
        return BigInteger.valueOf(offset.toNanos())
                .subtract(NANOS_BEFORE_1970)
                .mod(BigInteger.valueOf(step.toNanos()))
                .longValueExact();
    }

    /** Throws if the mapping fails, or gives no time between the years 1678 and 2261. */
    long timestampOf(List<Message> batch, int index) {
        Instant time = timestamp.timestamp(batch, index);
        try {
            long nanos = nanosOf(time);
            long unused = Math.addExact(nanos, size.plus(allowedLateness).toNanos());
            return nanos;
        } catch (ArithmeticException outOfRange) {
            throw new IllegalArgumentException(time + " is out of range; a number counts seconds", outOfRange);
        }
    }

    static long nanosOf(Instant time) {
        return Math.addExact(Math.multiplyExact(time.getEpochSecond(), 1_000_000_000), time.getNano());
    }
}
