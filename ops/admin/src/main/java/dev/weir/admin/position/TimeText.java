package dev.weir.admin.position;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads times. One with no zone is refused: guessing could delete hours of records. */
public final class TimeText {
    private static final int LAST_YEAR = 9999;
    /** Such a number almost surely counts seconds. Taken for milliseconds, it would fall in 1970. */
    private static final int DIGITS_OF_EPOCH_SECONDS = 10;

    private static final Pattern DURATION_PART = Pattern.compile("\\G(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h|d) ?");
    private static final Map<String, Long> UNIT_MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private TimeText() {}

    /** Reads such as {@code 90s}, {@code 1.5h} or {@code 1h30m}. Only 0 may go without a unit. */
    public static Optional<Duration> parseDuration(String text) {
        double millis = 0;
        int end = text.equals("0") ? 1 : 0;
        for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
            millis += Double.parseDouble(part.group(1)) * requireNonNull(UNIT_MILLIS.get(part.group(2)));
        }
        return text.isEmpty() || end < text.length()
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(Math.round(millis)));
    }

    /** An absolute time, or an age such as {@code 90s}, {@code 15m}, {@code 1h30m} or {@code 7d}. */
    public static Optional<OffsetDateTime> parse(String text, Instant now) {
        // In this order, 0 is the first moment of 1970. As an age it would be now, and a trim would take everything.
        return parseAbsolute(text)
                .or(() -> parseDuration(text)
                        .map(age ->
                                now.minus(age).truncatedTo(ChronoUnit.MILLIS).atOffset(ZoneOffset.UTC)));
    }

    /** Milliseconds since 1970, an RFC 3339 time with its zone, or a date, which means its first moment in UTC. */
    public static Optional<OffsetDateTime> parseAbsolute(String text) {
        if (!text.isEmpty() && text.length() <= 18 && text.chars().allMatch(c -> c >= '0' && c <= '9')) {
            return text.length() == DIGITS_OF_EPOCH_SECONDS
                    ? Optional.empty()
                    : Optional.of(Instant.ofEpochMilli(Long.parseLong(text)).atOffset(ZoneOffset.UTC));
        }
        try {
            OffsetDateTime time = text.contains(":")
                    ? OffsetDateTime.parse(text.replace(' ', 'T'))
                    : LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
            return Math.abs(time.getYear()) <= LAST_YEAR ? Optional.of(time) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
