package dev.weir.cli.client;

import dev.weir.cli.terminal.DurationFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads times. One with no zone is refused: guessing could delete hours of records. */
public final class TimeOptions {
    private static final int LAST_YEAR = 9999;
    /** Such a number almost surely counts seconds. Taken for milliseconds, it would fall in 1970. */
    private static final int DIGITS_OF_EPOCH_SECONDS = 10;

    private TimeOptions() {}

    /** An absolute time, or an age such as {@code 90s}, {@code 15m}, {@code 1h30m} or {@code 7d}. */
    public static Optional<Instant> parse(String text, Instant now) {
        // In this order, 0 is the first moment of 1970. As an age it would be now, and a trim would take everything.
        return parseAbsolute(text).or(() -> DurationFormat.read(text).map(now::minus));
    }

    /** Milliseconds since 1970, an RFC 3339 time with its zone, or a date, which means its first moment in UTC. */
    public static Optional<Instant> parseAbsolute(String text) {
        if (!text.isEmpty() && text.length() <= 18 && text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return text.length() == DIGITS_OF_EPOCH_SECONDS
                    ? Optional.empty()
                    : Optional.of(Instant.ofEpochMilli(Long.parseLong(text)));
        }
        try {
            OffsetDateTime time = text.contains(":")
                    ? OffsetDateTime.parse(text.replace(' ', 'T'))
                    : LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
            return Math.abs(time.getYear()) <= LAST_YEAR ? Optional.of(time.toInstant()) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
