package dev.weir.bloblang.format;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.time.TimeLayout;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonNumber;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a scalar without quotes stands for in Go's YAML, which mixes versions 1.1 and 1.2. */
final class YamlScalars {
    private static final int LONGEST_NUMBER = 1_000;
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[oO]?([0-7]+)|0[bB]([01]+)|(\\d+))");
    private static final int[] BASE_OF_GROUP = {0, 0, 16, 8, 2, 10};
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");
    private static final Pattern YEAR = Pattern.compile("\\d{4}-.*");
    private static final List<TimeLayout> TIMESTAMPS = Stream.of(
                    "2006-1-2T15:4:5Z07:00", "2006-1-2t15:4:5Z07:00", "2006-1-2 15:4:5", "2006-1-2")
            .map(TimeLayout::go)
            .toList();

    private YamlScalars() {}

    static @Nullable Object resolve(String text) {
        return switch (text) {
            case "", "~", "null", "Null", "NULL" -> null;
            case "true", "True", "TRUE" -> true;
            case "false", "False", "FALSE" -> false;
            case ".nan", ".NaN", ".NAN" -> Double.NaN;
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> Double.POSITIVE_INFINITY;
            case "-.inf", "-.Inf", "-.INF" -> Double.NEGATIVE_INFINITY;
            default ->
                text.length() > LONGEST_NUMBER || "+-.0123456789".indexOf(text.charAt(0)) < 0
                        ? text
                        : numberOrTime(text);
        };
    }

    private static Object numberOrTime(String text) {
        String digits = text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        if (integer.matches()) {
            int group = 2;
            while (integer.group(group) == null) {
                group++;
            }
            return Arithmetic.narrow(new BigInteger(integer.group(1) + integer.group(group), BASE_OF_GROUP[group]));
        } else if (FLOAT.matches(digits) && Double.isFinite(Double.parseDouble(digits))) {
            return JsonNumber.floatUnlessRounded(digits);
        }
        for (TimeLayout layout : YEAR.matches(text) ? TIMESTAMPS : List.<TimeLayout>of()) {
            try {
                return layout.parse(text, null);
            } catch (EvaluationFailure anotherLayout) {
                // What fits none is a string.
            }
        }
        return text;
    }
}
