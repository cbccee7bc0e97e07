package dev.weir.bloblang.time;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

public final class Timestamps {
    private static final double MAX_SECONDS = 1e16;

    private static final Instant YEAR_ONE = Instant.parse("0001-01-01T00:00:00Z");

    private static final TimeLayout RFC_3339 = TimeLayout.go("2006-01-02T15:04:05Z07:00");

    private Timestamps() {}

    /** From a timestamp, an RFC 3339 string, or seconds since 1970. */
    public static ZonedDateTime of(@Nullable Object value) {
        if (value instanceof ZonedDateTime time) {
            return time;
        } else if (value instanceof Number seconds && Math.abs(seconds.doubleValue()) < MAX_SECONDS) {
            BigDecimal exact = new BigDecimal(Math.abs(seconds.doubleValue()) < 1e-9 ? "0" : seconds.toString());
            long nanos = exact.remainder(BigDecimal.ONE).movePointRight(9).longValue();
            return Instant.ofEpochSecond(exact.longValue(), nanos).atZone(ZoneId.systemDefault());
        } else if (!Values.isText(value)) {
            throw Values.expected("timestamp", value);
        }
        try {
            return RFC_3339.parse(Values.string(value), null);
        } catch (EvaluationFailure notAsInGo) {
            return lenient(Values.string(value));
        }
    }

    /** Also reads a time without seconds, and letters in lower case. */
    private static ZonedDateTime lenient(String text) {
        try {
            return OffsetDateTime.parse(text).toZonedDateTime();
        } catch (DateTimeException e) {
            throw new EvaluationFailure("cannot parse " + Quoting.excerpt(text) + " as an RFC 3339 timestamp");
        }
    }

    public static long unix(Instant time, long unitsPerSecond) {
        return time.getEpochSecond() * unitsPerSecond + time.getNano() / (1_000_000_000 / unitsPerSecond);
    }

    /** To the nearest multiple of a length of time, counted as in Go from the year 1. Halves go up. */
    public static ZonedDateTime round(ZonedDateTime time, long nanos) {
        if (nanos <= 0) {
            return time;
        }
        long past = nanosBetween(YEAR_ONE, time.toInstant())
                .mod(BigInteger.valueOf(nanos))
                .longValue();
        return time.plusNanos(past < nanos - past ? -past : nanos - past);
    }

    /** Stops at the ends of 64 bits, as Go does. */
    public static long nanosSince(ZonedDateTime time, ZonedDateTime earlier) {
        BigInteger nanos = nanosBetween(earlier.toInstant(), time.toInstant());
        return nanos.min(BigInteger.valueOf(Long.MAX_VALUE))
                .max(BigInteger.valueOf(Long.MIN_VALUE))
                .longValue();
    }

    private static BigInteger nanosBetween(Instant from, Instant to) {
        return BigInteger.valueOf(to.getEpochSecond() - from.getEpochSecond())
                .multiply(BigInteger.TEN.pow(9))
                .add(BigInteger.valueOf((long) to.getNano() - from.getNano()));
    }
}
