package dev.weir.bloblang.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.time.TimeLayout;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Floats;
import dev.weir.bloblang.value.JsonNumber;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Go's {@code Sprintf}, which reports a mismatch in its output rather than failing. Unlike in Go, a number's verb takes
 * any number that it can show, and {@code %s} takes any value.
 *
 * @param precision negative if none is given
 */
record Printf(char verb, String flags, int width, int precision) {
    private static final Pattern VERB =
            Pattern.compile("(?s)%([-+# 0]*)(\\*|\\d{0,6})(?:\\.(\\*|\\d{0,3}))?(?:\\[([1-9]\\d{0,3})\\])?(.)");
    private static final TimeLayout GO_TIME = TimeLayout.go("2006-01-02 15:04:05.999999999 -0700 MST");

    static String format(String format, List<@Nullable Object> values) {
        StringBuilder out = new StringBuilder();
        Matcher spec = VERB.matcher(format);
        int from = 0;
        int next = 0;
        while (spec.find()) {
            out.append(format, from, spec.start());
            from = spec.end();
            char verb = spec.group(5).charAt(0);
            int width = spec.group(2).equals("*") ? starred(values, next++) : Integer.parseInt("0" + spec.group(2));
            String digits = spec.group(3);
            int precision =
                    digits == null ? -1 : digits.equals("*") ? starred(values, next++) : Integer.parseInt("0" + digits);
            next = spec.group(4) == null ? next : Integer.parseInt(spec.group(4)) - 1;
            if (verb == '%' || next >= values.size()) {
                out.append(verb == '%' ? "%" : "%!" + verb + "(MISSING)");
            } else {
                new Printf(verb, spec.group(1) + (width < 0 ? "-" : ""), Math.abs(width), precision)
                        .append(out, values.get(next++));
            }
        }
        return Utf8.rejoined(out.append(format, from, format.length()).toString());
    }

    private static int starred(List<@Nullable Object> values, int index) {
        if (index < values.size() && values.get(index) instanceof Long size && size > -1_000_000 && size < 1_000_000) {
            return size.intValue();
        }
        throw new EvaluationFailure("a * takes an integer below a million");
    }

    /** The verb applies to each element of an array or object. */
    private void append(StringBuilder out, @Nullable Object value) {
        if (value instanceof byte[] bytes && (verb == 'v' || verb == 'd')) {
            appendAll(
                    out,
                    "[",
                    IntStream.range(0, bytes.length).iterator(),
                    i -> append(out, (long) Byte.toUnsignedInt(bytes[i])));
        } else if (value instanceof List<?> array) {
            appendAll(out, "[", array.iterator(), element -> append(out, element));
        } else if (value instanceof Map<?, ?> object) {
            appendAll(out, "map[", Comparison.sortedKeys(Values.object(value)).iterator(), key -> {
                append(out, key);
                append(out.append(':'), object.get(key));
            });
        } else {
            out.append(value instanceof Number number ? number(number) : text(value));
        }
        MappingLimits.checkTextLength(out.length());
    }

    private static <T extends @Nullable Object> void appendAll(
            StringBuilder out, String opening, Iterator<T> items, Consumer<T> append) {
        out.append(opening);
        while (items.hasNext()) {
            append.accept(items.next());
            out.append(items.hasNext() ? " " : "");
        }
        out.append(']');
    }

    private String text(@Nullable Object value) {
        if (Values.isText(value) && (verb == 'x' || verb == 'X')) {
            String hex = HexFormat.ofDelimiter(has(' ') ? " " : "")
                    .withPrefix(has(' ') && has('#') ? "0x" : "")
                    .formatHex(Values.bytes(value));
            return padded("", inCase(has('#') && !has(' ') ? "0x" + hex : hex));
        } else if ("svq".indexOf(verb) < 0 && !(verb == 't' && value instanceof Boolean)) {
            return mismatch(value);
        }
        String text = plain(value);
        if (Values.isText(value) && precision >= 0 && precision < text.codePointCount(0, text.length())) {
            text = text.substring(0, text.offsetByCodePoints(0, precision));
        }
        return padded(
                "", verb == 'q' || (verb == 'v' && has('#') && value instanceof String) ? Quoting.quote(text) : text);
    }

    private String number(Number number) {
        if (verb == 'q' || (number instanceof JsonNumber && (verb == 's' || verb == 'v'))) {
            return text(number);
        } else if (!Double.isFinite(number.doubleValue())) {
            return padded("", plain(number));
        }
        boolean isInteger = number instanceof Long || number instanceof BigInteger;
        BigDecimal exact = isInteger ? new BigDecimal(number.toString()) : new BigDecimal(number.doubleValue());
        String sign = exact.signum() < 0 ? "-" : has('+') && verb != 'v' ? "+" : has(' ') ? " " : "";
        if ("dxXobcU".indexOf(verb) >= 0 || (isInteger && "sv".indexOf(verb) >= 0)) {
            return exact.stripTrailingZeros().scale() > 0
                    ? mismatch(number)
                    : integer(sign, exact.toBigInteger().abs());
        }
        int digits = precision < 0 ? 6 : precision;
        BigDecimal size = exact.abs();
        return switch (verb) {
            case 'f', 'F' ->
                padded(sign, size.setScale(digits, RoundingMode.HALF_EVEN).toPlainString());
            case 'e', 'E' ->
                padded(sign, inCase(String.format(Locale.ROOT, "%." + digits + "e", rounded(size, digits + 1))));
            case 's', 'v', 'g', 'G' ->
                padded(
                        sign,
                        inCase(Floats.general(
                                (precision < 0 ? size : rounded(size, digits)).doubleValue(), Math.max(1, digits))));
            default -> mismatch(number);
        };
    }

    private static BigDecimal rounded(BigDecimal number, int digits) {
        return number.round(new MathContext(Math.max(1, digits), RoundingMode.HALF_EVEN));
    }

    private String integer(String sign, BigInteger size) {
        if (verb == 'c') {
            boolean valid = !sign.equals("-") && size.bitLength() < 32 && Character.isValidCodePoint(size.intValue());
            String character = Utf8.toValid(Character.toString(valid ? size.intValue() : Utf8.REPLACEMENT));
            return padded("", character);
        } else if (verb == 'U') {
            return padded("", "U+%04X".formatted(size));
        }
        int base = switch (verb) {
            case 'x', 'X' -> 16;
            case 'o' -> 8;
            case 'b' -> 2;
            default -> 10;
        };
        String prefix = !has('#') || base == 10 ? "" : base == 8 ? "0" : "0" + verb;
        String digits = inCase(size.toString(base));
        return padded(sign + prefix, "0".repeat(Math.max(0, precision - digits.length())) + digits);
    }

    private static String plain(@Nullable Object value) {
        return value == null
                ? "<nil>"
                : value instanceof ZonedDateTime time ? GO_TIME.format(time) : Values.toText(value);
    }

    private String mismatch(@Nullable Object value) {
        return "%!" + verb + "(" + (value == null ? "" : Values.typeOf(value) + "=") + plain(value) + ")";
    }

    private String inCase(String digits) {
        return Character.isUpperCase(verb) ? digits.toUpperCase(Locale.ROOT) : digits;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    /** Zeros go between the sign and the rest. */
    private String padded(String sign, String text) {
        int missing = Math.max(0, width - sign.length() - text.codePointCount(0, text.length()));
        if (has('-')) {
            return sign + text + " ".repeat(missing);
        }
        return has('0') ? sign + "0".repeat(missing) + text : " ".repeat(missing) + sign + text;
    }
}
