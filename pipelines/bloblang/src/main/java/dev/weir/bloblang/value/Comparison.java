package dev.weir.bloblang.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equality and order. Numbers compare by value whatever their type, and strings equal their bytes. */
public final class Comparison {
    /** Comparing no more than this is quicker than looking at the clock. */
    private static final int SHORT_TEXT = 256;

    private Comparison() {}

    public static boolean equal(@Nullable Object left, @Nullable Object right) {
        if (left instanceof String a && right instanceof String b) {
            if (a.length() > SHORT_TEXT) {
                SlowSteps.checkTime();
            }
            return a.equals(b);
        } else if (left instanceof Number a && right instanceof Number b) {
            return compareNumbers(a, b) == 0;
        }
        SlowSteps.checkTime();
        if (Values.isText(left) && Values.isText(right)) {
            return Arrays.equals(Values.bytes(left), Values.bytes(right));
        } else if (left instanceof List<?> a && right instanceof List<?> b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> equal(a.get(i), b.get(i)));
        } else if (left instanceof Map<?, ?> a && right instanceof Map<?, ?> b) {
            return a.keySet().equals(b.keySet()) && a.keySet().stream().allMatch(key -> equal(a.get(key), b.get(key)));
        } else if (left instanceof ZonedDateTime a && right instanceof ZonedDateTime b) {
            return a.isEqual(b);
        } else if (isTextual(left) && isTextual(right)) {
            return Values.string(left).equals(Values.string(right));
        } else if (left instanceof Boolean a && right instanceof Number b) {
            // As in Benthos, only this way round.
            return a == Values.bool(b);
        }
        return Objects.equals(left, right);
    }

    public static int compare(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            return compareNumbers(a, b);
        } else if (left instanceof ZonedDateTime a && right instanceof ZonedDateTime b) {
            return a.toInstant().compareTo(b.toInstant());
        } else if (isTextual(left) && isTextual(right)) {
            SlowSteps.checkTime();
            return compareText(Values.string(left), Values.string(right));
        }
        throw Arithmetic.mismatch("compare", left, right);
    }

    /** In the order of their bytes, as in Go. For valid text that is the order of the code points. */
    public static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Character.isSurrogate(left.charAt(i)) || Character.isSurrogate(right.charAt(i))
                        ? Arrays.compareUnsigned(Utf8.encode(left), Utf8.encode(right))
                        : left.charAt(i) - right.charAt(i);
            }
        }
        return left.length() - right.length();
    }

    public static List<String> sortedKeys(Map<String, @Nullable Object> object) {
        String[] keys = object.keySet().toArray(new String[0]);
        Arrays.sort(keys, Comparison::compareText);
        return Arrays.asList(keys);
    }

    private static boolean isTextual(@Nullable Object value) {
        return Values.isText(value) || value instanceof ZonedDateTime;
    }

    private static boolean isInteger(Number number) {
        return number instanceof Long || number instanceof BigInteger;
    }

    private static int compareNumbers(Number left, Number right) {
        if (left instanceof Long a && right instanceof Long b) {
            return a.compareTo(b);
        } else if (isInteger(left) && isInteger(right)) {
            return new BigInteger(left.toString()).compareTo(new BigInteger(right.toString()));
        }
        // A float stands for all the decimals that round to it.
        return left instanceof Double || right instanceof Double
                ? compareRounded(left, right)
                : compareExactly(left, right);
    }

    /** As {@link #compare}, but a float is only its own digits. That makes it an order, which sorting needs. */
    public static int order(@Nullable Object left, @Nullable Object right) {
        int rough = compare(left, right);
        return rough == 0 && left instanceof Number a && right instanceof Number b ? compareExactly(a, b) : rough;
    }

    static int compareExactly(Number left, Number right) {
        int rounded = compareRounded(left, right);
        double size = Math.abs(left.doubleValue());
        // Beyond a float's range the exponent may be too large to work with.
        return rounded != 0 || left.equals(right) || size == 0 || !Double.isFinite(size)
                ? rounded
                : exactly(left).compareTo(exactly(right));
    }

    private static BigDecimal exactly(Number number) {
        return new BigDecimal(number instanceof Double value ? NumberOutput.toString(value, true) : number.toString());
    }

    private static int compareRounded(Number left, Number right) {
        // Adding zero makes the two zeros one.
        return Double.compare(left.doubleValue() + 0.0, right.doubleValue() + 0.0);
    }
}
