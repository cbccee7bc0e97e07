package dev.weir.cli.client;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times. One with no zone is refused: guessing could delete hours of records. */
public final class Times {
    private static final Pattern AGE = Pattern.compile("(\\d{1,9})([smhd])");
    private static final int LAST_YEAR = 9999;
    /** Such a number almost surely counts seconds. Taken for milliseconds, it would fall in 1970. */
    private static final int DIGITS_OF_EPOCH_SECONDS = 10;

    private Times() {}

    /** An absolute time, or an age such as {@code 90s}, {@code 15m}, {@code 2h} or {@code 7d}. */
    public static Optional<Instant> parse(String text, Instant now) {
        Matcher age = AGE.matcher(text);
        if (!age.matches()) {
            return parseAbsolute(text);
        }
        long amount = Long.parseLong(age.group(1));
        return Optional.of(now.minus(
                switch (age.group(2)) {
                    case "s" -> Duration.ofSeconds(amount);
                    case "m" -> Duration.ofMinutes(amount);
                    case "h" -> Duration.ofHours(amount);
                    default -> Duration.ofDays(amount);
                }));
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
