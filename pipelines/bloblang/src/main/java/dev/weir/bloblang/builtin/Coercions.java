package dev.weir.bloblang.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonNumber;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Conversions that also read text. */
final class Coercions {
    private static final Pattern INTEGER = Pattern.compile("[+-]?\\d+");

    /** Not in the pattern, where a counted repeat takes two stack frames for each count to compile. */
    private static final int LONGEST_INTEGER = 1000;

    private static final Pattern DECIMAL =
            Pattern.compile("[+-]?((#\\.?(#)?|\\.#)([eE][+-]?#)?|0[xX][0-9a-fA-F]+\\.?[0-9a-fA-F]*[pP][+-]?\\d+)"
                    .replace("#", "\\d+(_\\d+)*"));

    private static final Pattern GO_INTEGER = Pattern.compile("([+-]?)(0[xXoObB]|0)?([0-9a-fA-F_]{1,100})");

    private Coercions() {}

    /** Text is read as a Go literal, so {@code 0x}, {@code 0b} and a leading zero choose the base. */
    static BigInteger toInteger(@Nullable Object value) {
        try {
            if (!Values.isText(value)) {
                Number number = Values.number(value);
                if (number instanceof JsonNumber
                        && !(Math.abs(number.doubleValue()) >= 1 && Math.abs(number.doubleValue()) < 1e30)) {
                    // Its exponent may be too large to work with exactly.
                    number = number.doubleValue();
                }
                return (number instanceof Double
                                ? new BigDecimal(number.doubleValue())
                                : new BigDecimal(number.toString()))
                        .toBigIntegerExact();
            }
            Matcher parts = GO_INTEGER.matcher(Values.string(value));
            if (!parts.matches()) {
                throw new NumberFormatException();
            }
            int base = switch (Objects.toString(parts.group(2), "").toLowerCase(Locale.ROOT)) {
                case "0x" -> 16;
                case "0o", "0" -> 8;
                case "0b" -> 2;
                default -> 10;
            };
            return new BigInteger(parts.group(1) + parts.group(3).replace("_", ""), base);
        } catch (NumberFormatException | ArithmeticException e) {
            throw new EvaluationFailure(Quoting.excerpt(Values.toText(value)) + " is not a whole number");
        }
    }

    static Number toNumber(@Nullable Object value) {
        if (!Values.isText(value)) {
            Number number = Values.number(Arithmetic.operand(value));
            return number instanceof JsonNumber ? finite(number.doubleValue(), number) : number;
        }
        String text = Values.string(value);
        if (!DECIMAL.matches(text)) {
            throw new EvaluationFailure("cannot parse " + Quoting.excerpt(text) + " as a number");
        }
        String digits = text.replace("_", "");
        return digits.length() <= LONGEST_INTEGER && INTEGER.matches(digits)
                ? Arithmetic.narrow(new BigInteger(digits))
                : finite(Double.parseDouble(digits), text);
    }

    private static Number finite(double number, Object written) {
        if (Double.isInfinite(number)) {
            throw new EvaluationFailure(Quoting.excerpt(written.toString()) + " does not fit a float");
        }
        return number;
    }

    static boolean toBool(@Nullable Object value) {
        if (!Values.isText(value)) {
            return Values.bool(value);
        }
        return switch (Values.string(value)) {
            case "1", "t", "T", "true", "True", "TRUE" -> true;
            case "0", "f", "F", "false", "False", "FALSE" -> false;
            default ->
                throw new EvaluationFailure("cannot parse " + Quoting.excerpt(Values.string(value)) + " as a bool");
        };
    }

    /** For a conversion whose only argument is what to give if it fails. */
    static Function<CallSite, Expr> withDefault(Transform conversion) {
        return call -> (frame, self) -> {
            try {
                return conversion.apply(call.target().eval(frame, self));
            } catch (EvaluationFailure failure) {
                failure.rethrowIfFatal();
                if (!call.isGiven(0)) {
                    throw failure;
                }
                Object fallback = call.argument(0).eval(frame, self);
                return fallback instanceof Number ? conversion.apply(fallback) : fallback;
            }
        };
    }
}
