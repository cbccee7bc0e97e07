package dev.weir.bloblang.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.re2j.Pattern;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes YAML in the layout of Go's library, which no Java emitter can be set to. */
public final class YamlWriter {
    private static final int INDENT = 4;
    /** Strings that a reader of YAML 1.1 would take for a boolean or a number in base 60. */
    private static final Pattern OLD_SCALAR = Pattern.compile(
            "[yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF|<<|[-+]?\\d[\\d_]*(:[0-5]?\\d)+(\\.[\\d_]*)?");

    private static final Pattern NOT_PLAIN =
            Pattern.compile("^(---|\\.\\.\\.|[-?]( |$)|[ #,\\[\\]{}&*!|>'\"%@`])|:( |$)| #| $");
    private static final Pattern NEEDS_ESCAPES =
            Pattern.compile("[^\\t\\n -~\\x{A0}-\\x{2027}\\x{202A}-\\x{D7FF}\\x{E000}-\\x{FEFE}\\x{FF00}-\\x{FFFD}]");
    private static final Pattern NOT_A_BLOCK = Pattern.compile(" \\n| $|^[ \\t\\n]");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    private final StringBuilder out = new StringBuilder();

    private YamlWriter() {}

    public static byte[] write(@Nullable Object value) {
        YamlWriter writer = new YamlWriter();
        writer.node(value, 0, INDENT);
        return writer.out.toString().getBytes(UTF_8);
    }

    /** Writes from the current place, which for an array or object is at its margin, to the end of a line. */
    private void node(@Nullable Object value, int margin, int textMargin) {
        if (margin > INDENT * MappingLimits.MAX_DEPTH) {
            throw new EvaluationFailure("the YAML is nested more than " + MappingLimits.MAX_DEPTH + " deep");
        }
        String start = "";
        if (!isBlock(value)) {
            out.append(scalar(value, textMargin)).append('\n');
        } else if (value instanceof List<?> array) {
            for (Object element : array) {
                out.append(start).append("- ");
                node(element, margin + 2, margin + 2);
                start = " ".repeat(margin);
            }
        } else {
            Map<String, @Nullable Object> object = Values.object(value);
            int inner = (margin / INDENT + 1) * INDENT;
            for (String key : inNaturalOrder(object)) {
                Object child = object.get(key);
                out.append(start).append(key.contains("\n") ? Quoting.quote(key) : scalar(key, inner));
                out.append(isBlock(child) ? ":\n" + " ".repeat(inner) : ": ");
                node(child, inner, inner);
                start = " ".repeat(margin);
            }
        }
        MappingLimits.checkTextLength(out.length());
    }

    /** With "a2" before "a10". */
    private static List<String> inNaturalOrder(Map<String, @Nullable Object> object) {
        Map<String, String> padded = new HashMap<>();
        for (String key : object.keySet()) {
            StringBuilder sortable = new StringBuilder();
            var digits = DIGITS.matcher(key);
            while (digits.find()) {
                digits.appendReplacement(
                        sortable, "0".repeat(Math.max(0, 20 - digits.group().length())) + digits.group());
            }
            padded.put(key, digits.appendTail(sortable).toString());
        }
        return Comparison.sortedKeys(object).stream()
                .sorted(Comparator.comparing(key -> requireNonNull(padded.get(key)), Comparison::compareText))
                .toList();
    }

    private static boolean isBlock(@Nullable Object value) {
        return value instanceof List<?> array
                ? !array.isEmpty()
                : value instanceof Map<?, ?> object && !object.isEmpty();
    }

    private static String scalar(@Nullable Object value, int margin) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            return number.isNaN() ? ".nan" : number > 0 ? ".inf" : "-.inf";
        } else if (!Values.isText(value)) {
            return Values.toText(value);
        }
        String text = Values.string(value);
        if (!Utf8.isValid(text)) {
            return "!!binary " + Base64.getEncoder().encodeToString(Values.bytes(value));
        } else if (NEEDS_ESCAPES.matcher(text).find()) {
            return Quoting.quote(text);
        } else if (text.contains("\n")) {
            return NOT_A_BLOCK.matcher(text).find() ? Quoting.quote(text) : block(text, margin);
        } else if (text.contains("\t") || !(YamlScalars.resolve(text) instanceof String) || OLD_SCALAR.matches(text)) {
            return Quoting.quote(text);
        }
        return NOT_PLAIN.matcher(text).find() ? "'" + text.replace("'", "''") + "'" : text;
    }

    private static String block(String text, int margin) {
        MappingLimits.checkTextLength(text.length()
                + (double) margin * text.chars().filter(next -> next == '\n').count());
        StringBuilder block = new StringBuilder(text.endsWith("\n\n") ? "|+" : text.endsWith("\n") ? "|" : "|-");
        text.lines()
                .forEach(line -> block.append('\n')
                        .append(line.isEmpty() ? "" : " ".repeat(margin))
                        .append(line));
        return block.toString();
    }
}
