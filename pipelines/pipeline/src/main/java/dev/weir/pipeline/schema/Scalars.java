package dev.weir.pipeline.schema;

import dev.weir.settings.GoDuration;
import dev.weir.settings.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses single values. Each method throws {@link IllegalArgumentException}, saying what it expected. */
public final class Scalars {
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d+(?:\\.\\d+)?)\\s*(?:([kmgt])(i?))?b?");
    private static final Duration LONGEST = Duration.ofDays(365L * 50);

    private Scalars() {}

    public static boolean bool(String text) {
        if (!isTrue(text) && !text.matches("(?i)false|no|off")) {
            throw expected("true or false", text, "");
        }
        return isTrue(text);
    }

    private static boolean isTrue(String text) {
        return text.strip().matches("(?i)true|yes|on");
    }

    public static int integer(String text, int min, int max) {
        String expectation = "a whole number from " + min + (max == Integer.MAX_VALUE ? " up" : " to " + max);
        int value;
        try {
            value = new BigDecimal(text.replace("_", "")).intValueExact();
        } catch (NumberFormatException | ArithmeticException e) {
            throw expected(expectation, text, "");
        }
        if (value < min || value > max) {
            throw expected(expectation, text, "");
        }
        return value;
    }

    public static double decimal(String text) {
        try {
            return new BigDecimal(text).doubleValue();
        } catch (NumberFormatException e) {
            throw expected("a number", text, "");
        }
    }

    /** Go's syntax, without negative values. */
    public static Duration duration(String text) {
        BigDecimal nanos =
                GoDuration.nanos(text).orElseThrow(() -> expected("a duration such as 500ms, 10s or 1h30m", text, ""));
        // Capped, so that adding it to a clock reading cannot overflow.
        return Duration.ofNanos(nanos.min(BigDecimal.valueOf(LONGEST.toNanos())).longValue());
    }

    public static long size(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw expected("a size such as 1000, 32KB or 1MiB", text, "");
        }
        BigDecimal bytes = new BigDecimal(size.group(1));
        if (size.group(2) != null) {
            int power = "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
            bytes = bytes.multiply(
                    BigDecimal.valueOf(size.group(3).isEmpty() ? 1000 : 1024).pow(power));
        }
        return bytes.min(BigDecimal.valueOf(Long.MAX_VALUE / 8)).longValue();
    }

    public static String choice(String text, List<String> words) {
        return words.stream()
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(
                        () -> expected("one of " + String.join(", ", words), text, Spelling.suggestion(text, words)));
    }

    private static IllegalArgumentException expected(String expectation, String text, String suggestion) {
        // A long value is not cut short, because part of a secret would no longer be recognised and removed.
        String found = text.length() > 80 || text.contains("\n") ? "" : ", but found '" + text + "'";
        return new IllegalArgumentException("expected " + expectation + found + suggestion);
    }
}
