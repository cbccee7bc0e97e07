package dev.weir.bloblang.time;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Quoting;
import dev.weir.settings.GoDuration;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lengths of time in nanoseconds, from Go's syntax and from ISO 8601's. */
public final class DurationSyntax {
    private static final String NUMBER = "(-?(?:\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20}))";
    private static final Pattern ISO = Pattern.compile(
            "([+-]?)P(?=.)(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?".replace("#", NUMBER));
    private static final int FIRST_ISO_PART = 2;
    private static final int FIRST_CLOCK_PART = 4;
    /** Years and months have their mean Gregorian lengths. */
    private static final List<ChronoUnit> ISO_UNITS = List.of(
            ChronoUnit.YEARS,
            ChronoUnit.MONTHS,
            ChronoUnit.WEEKS,
            ChronoUnit.DAYS,
            ChronoUnit.HOURS,
            ChronoUnit.MINUTES,
            ChronoUnit.SECONDS);

    private DurationSyntax() {}

    public static long go(String text) {
        BigDecimal nanos = GoDuration.nanos(text.replaceFirst("^[+-]", ""))
                .orElseThrow(() ->
                        new EvaluationFailure(Quoting.excerpt(text) + " is not a duration such as 1h30m or 500ms"));
        return whole(text.startsWith("-") ? nanos.negate() : nanos);
    }

    public static long iso(String text) {
        return nanosFrom(isoParts(text), 0);
    }

    private static long nanosFrom(List<BigDecimal> parts, int first) {
        return whole(IntStream.range(first, parts.size())
                .mapToObj(i -> nanos(parts.get(i), ISO_UNITS.get(i)))
                .reduce(BigDecimal.ZERO, BigDecimal::add));
    }

    /**
     * Whole years, months and days move along the calendar, where as in Go a day past the end of a month runs over into
     * the next. With a fraction in any of them, the duration has its mean length.
     */
    public static ZonedDateTime shift(ZonedDateTime time, String iso, int sign) {
        List<BigDecimal> parts = isoParts(iso);
        List<BigDecimal> calendar = parts.subList(0, FIRST_CLOCK_PART);
        if (calendar.stream().anyMatch(part -> part.stripTrailingZeros().scale() > 0)) {
            return time.plusNanos(sign * nanosFrom(parts, 0));
        }
        try {
            LocalDateTime moved = time.toLocalDateTime().withDayOfMonth(1);
            for (int i = 0; i < calendar.size(); i++) {
                moved = moved.plus(sign * whole(calendar.get(i)), ISO_UNITS.get(i));
            }
            return ZonedDateTime.ofLocal(moved.plusDays(time.getDayOfMonth() - 1L), time.getZone(), time.getOffset())
                    .plusNanos(sign * nanosFrom(parts, FIRST_CLOCK_PART));
        } catch (DateTimeException | ArithmeticException e) {
            throw new EvaluationFailure("the result is outside the calendar");
        }
    }

    private static List<BigDecimal> isoParts(String text) {
        Matcher parts = ISO.matcher(text.replace(',', '.'));
        if (!parts.matches()) {
            throw new EvaluationFailure(Quoting.excerpt(text) + " is not a duration such as P1DT12H");
        }
        return IntStream.range(0, ISO_UNITS.size())
                .mapToObj(i -> new BigDecimal(Objects.toString(parts.group(FIRST_ISO_PART + i), "0")))
                .map(part -> parts.group(1).equals("-") ? part.negate() : part)
                .toList();
    }

    private static BigDecimal nanos(BigDecimal count, ChronoUnit unit) {
        return count.multiply(BigDecimal.valueOf(unit.getDuration().toNanos()));
    }

    private static long whole(BigDecimal number) {
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw new EvaluationFailure("the duration is longer than 292 years");
        }
        return number.longValue();
    }
}
