package dev.weir.bloblang.time;

import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

public final class Timestamps {
    private static final double MAX_SECONDS = 1e16;

    private Timestamps() {}

    /** From a timestamp, an RFC 3339 string, or seconds since 1970. */
    public static ZonedDateTime of(@Nullable Object value) {
        if (value instanceof ZonedDateTime time) {
            return time;
        } else if (value instanceof Number seconds && Math.abs(seconds.doubleValue()) < MAX_SECONDS) {
            BigDecimal exact = new BigDecimal(seconds.toString());
            long nanos = exact.remainder(BigDecimal.ONE).movePointRight(9).longValue();
            return Instant.ofEpochSecond(exact.longValue(), nanos).atZone(ZoneId.systemDefault());
        } else if (!Values.isText(value)) {
            throw Values.expected("timestamp", value);
        }
        try {
            return OffsetDateTime.parse(Values.string(value)).toZonedDateTime();
        } catch (DateTimeException e) {
            throw new Failure("cannot parse " + Quoting.quote(Values.string(value)) + " as an RFC 3339 timestamp");
        }
    }

    public static long unix(Instant time, long unitsPerSecond) {
        return time.getEpochSecond() * unitsPerSecond + time.getNano() / (1_000_000_000 / unitsPerSecond);
    }

    public static ZoneId zone(String name) {
        try {
            return name.equals("Local") ? ZoneId.systemDefault() : ZoneId.of(name.isEmpty() ? "UTC" : name);
        } catch (DateTimeException e) {
            throw new Failure("unknown time zone '" + name + "'");
        }
    }
}
