package dev.weir.bloblang.value;

import java.math.BigInteger;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** Two integers give an integer, which wraps at 64 bits as in Go, except that division always gives a float. */
public final class Arithmetic {
    private Arithmetic() {}

    public static Object add(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Long a && right instanceof Long b) {
            return a + b;
        } else if (left instanceof Number a && right instanceof Number b) {
            return a.doubleValue() + b.doubleValue();
        } else if (Values.isText(left) && (Values.isText(right) || right instanceof ZonedDateTime)) {
            String head = Values.string(left);
            String tail = Values.string(right);
            MappingLimits.checkTextLength((double) head.length() + tail.length());
            return MemoryBudget.current().charged(Utf8.rejoined(head.concat(tail)));
        }
        throw mismatch("add", left, right);
    }

    public static Object subtract(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Long a && right instanceof Long b) {
            return a - b;
        } else if (left instanceof Long a && right instanceof BigInteger b) {
            // The smallest long is written as the negation of a number that is too big for one.
            return narrow(BigInteger.valueOf(a).subtract(b));
        } else if (left instanceof Number a && right instanceof Number b) {
            return a.doubleValue() - b.doubleValue();
        }
        throw mismatch("subtract", left, right);
    }

    public static Object multiply(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Long a && right instanceof Long b) {
            return a * b;
        } else if (left instanceof Number a && right instanceof Number b) {
            return a.doubleValue() * b.doubleValue();
        }
        throw mismatch("multiply", left, right);
    }

    public static Object divide(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Number a && right instanceof Number b) {
            if (b.doubleValue() == 0) {
                throw new EvaluationFailure("attempted to divide by zero");
            }
            return a.doubleValue() / b.doubleValue();
        }
        throw mismatch("divide", left, right);
    }

    public static Object remainder(@Nullable Object left, @Nullable Object right) {
        if (!(left instanceof Number) || !(right instanceof Number)) {
            throw mismatch("modulo", left, right);
        }
        long divisor = Values.integer(right);
        if (divisor == 0) {
            throw new EvaluationFailure("attempted to divide by zero");
        }
        return left instanceof BigInteger big
                ? big.remainder(BigInteger.valueOf(divisor)).longValue()
                : Values.integer(left) % divisor;
    }

    /** A JSON {@code -0} is the integer zero to arithmetic. */
    public static @Nullable Object operand(@Nullable Object value) {
        return value instanceof JsonNumber number && number.equals(JsonNumber.NEGATIVE_ZERO) ? Long.valueOf(0) : value;
    }

    /** A long if it fits. */
    public static Number narrow(BigInteger integer) {
        if (integer.bitLength() < Long.SIZE) {
            return integer.longValue();
        }
        return integer;
    }

    static EvaluationFailure mismatch(String verb, @Nullable Object left, @Nullable Object right) {
        return new EvaluationFailure(
                "cannot " + verb + " types " + Values.typeOf(left) + " and " + Values.typeOf(right));
    }
}
