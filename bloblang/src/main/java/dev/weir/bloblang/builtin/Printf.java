package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.JsonNumber;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Go's {@code Sprintf}, which reports a mismatch in its output rather than failing. */
final class Printf {
    private static final Pattern VERB =
            Pattern.compile("%([-+# 0]*+)(\\d{0,6})(?:\\.(\\d{0,3}))?(?:\\[([1-9]\\d{0,3})])?(.)");

    private Printf() {}

    static String format(String format, List<@Nullable Object> values) {
        StringBuilder out = new StringBuilder();
        Matcher spec = VERB.matcher(format);
        int from = 0;
        int next = 0;
        while (spec.find()) {
            out.append(format, from, spec.start());
            from = spec.end();
            char verb = spec.group(5).charAt(0);
            next = spec.group(4) == null ? next : Integer.parseInt(spec.group(4)) - 1;
            if (verb == '%' || next >= values.size()) {
                out.append(verb == '%' ? "%" : "%!" + verb + "(MISSING)");
            } else {
                Object value = values.get(next++);
                int precision = spec.group(3) == null ? -1 : Integer.parseInt("0" + spec.group(3));
                String text = render(verb, precision, value);
                out.append(pad(text, spec.group(1), Integer.parseInt("0" + spec.group(2)), value instanceof Number));
            }
        }
        return Utf8.rejoined(out.append(format, from, format.length()).toString());
    }

    private static String render(char verb, int precision, @Nullable Object value) {
        if (verb == 'v' && precision < 0) {
            return plain(value);
        } else if (value instanceof Number number) {
            return number(verb, precision, number);
        } else if (Values.isText(value) && (verb == 'x' || verb == 'X')) {
            return (verb == 'x' ? HexFormat.of() : HexFormat.of().withUpperCase()).formatHex(Values.bytes(value));
        } else if (verb != 's' && verb != 'v' && verb != 'q' && !(verb == 't' && value instanceof Boolean)) {
            return mismatch(verb, value);
        }
        String text = Values.isText(value) ? Values.string(value) : plain(value);
        if (precision >= 0 && precision < text.codePointCount(0, text.length())) {
            text = text.substring(0, text.offsetByCodePoints(0, precision));
        }
        return verb == 'q' ? Quoting.quote(text) : text;
    }

    private static String number(char verb, int precision, Number number) {
        if (number instanceof JsonNumber && "svq".indexOf(verb) < 0) {
            return number(verb, precision, number.doubleValue());
        } else if (number instanceof JsonNumber || !Double.isFinite(number.doubleValue())) {
            return plain(number);
        }
        BigDecimal exact =
                number instanceof Double ? new BigDecimal(number.doubleValue()) : new BigDecimal(number.toString());
        BigInteger whole = exact.toBigInteger();
        if ("dxXobc".indexOf(verb) >= 0 && exact.compareTo(new BigDecimal(whole)) != 0) {
            return mismatch(verb, number);
        }
        int digits = precision < 0 ? 6 : precision;
        return switch (verb) {
            case 'd' -> whole.toString();
            case 'x' -> whole.toString(16);
            case 'X' -> whole.toString(16).toUpperCase(Locale.ROOT);
            case 'o' -> whole.toString(8);
            case 'b' -> whole.toString(2);
            case 'c' -> Character.toString(Character.isValidCodePoint(whole.intValue()) ? whole.intValue() : 0xfffd);
            // A negative number keeps its sign when it rounds to zero.
            case 'f', 'F' ->
                (exact.signum() < 0 ? "-" : "")
                        + exact.abs().setScale(digits, RoundingMode.HALF_EVEN).toPlainString();
            case 'e' -> String.format(Locale.ROOT, "%." + digits + "e", number.doubleValue());
            case 's', 'v', 'g' ->
                plain(
                        precision < 0
                                ? number
                                : exact.round(new MathContext(precision)).doubleValue());
            default -> mismatch(verb, number);
        };
    }

    private static String plain(@Nullable Object value) {
        if (value instanceof List<?> array) {
            return array.stream().map(Printf::plain).collect(Collectors.joining(" ", "[", "]"));
        } else if (value instanceof Map<?, ?> object) {
            return Comparison.sortedKeys(Values.object(value)).stream()
                    .map(key -> key + ":" + plain(object.get(key)))
                    .collect(Collectors.joining(" ", "map[", "]"));
        }
        return value == null ? "<nil>" : Values.toText(value);
    }

    private static String mismatch(char verb, @Nullable Object value) {
        return "%!" + verb + "(" + Values.typeOf(value) + "=" + plain(value) + ")";
    }

    private static String pad(String text, String flags, int width, boolean numeric) {
        String signed = numeric && flags.contains("+") && !text.startsWith("-") ? "+" + text : text;
        int missing = Math.max(0, width - signed.codePointCount(0, signed.length()));
        if (flags.contains("-")) {
            return signed + " ".repeat(missing);
        } else if (!flags.contains("0")) {
            return " ".repeat(missing) + signed;
        }
        int sign = numeric && (signed.startsWith("-") || signed.startsWith("+")) ? 1 : 0;
        return signed.substring(0, sign) + "0".repeat(missing) + signed.substring(sign);
    }
}
