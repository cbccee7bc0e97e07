package dev.weir.settings;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time in Go's syntax, such as {@code 1h30m}, which pipeline configs and Bloblang share. */
public final class GoDuration {
    /** The digits are bounded because the text may come from a message, and reading a number takes quadratic time. */
    private static final Pattern PART =
            Pattern.compile("\\G(\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40})(ns|us|µs|μs|ms|s|m|h)");

    private GoDuration() {}

    /** Takes no sign. Empty if the text is not a duration; the range is the caller's to check. */
    public static Optional<BigDecimal> nanos(String text) {
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            BigDecimal each = BigDecimal.valueOf(unitOf(part.group(2)).toNanos(1));
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(each));
        }
        return text.equals("0") || (end > 0 && end == text.length()) ? Optional.of(nanos) : Optional.empty();
    }

    private static TimeUnit unitOf(String symbol) {
        return switch (symbol) {
            case "h" -> TimeUnit.HOURS;
            case "m" -> TimeUnit.MINUTES;
            case "s" -> TimeUnit.SECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "ns" -> TimeUnit.NANOSECONDS;
            default -> TimeUnit.MICROSECONDS;
        };
    }
}
