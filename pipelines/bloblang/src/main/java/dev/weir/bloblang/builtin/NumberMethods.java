package dev.weir.bloblang.builtin;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

final class NumberMethods {
    private NumberMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Numbers");
        s.add("abs", "Without its sign.")
                .example("(-2.5).abs()", "2.5")
                .method((value, args) -> abs(Values.number(value)));
        s.add("ceil", "Rounded up.").example("2.1.ceil()", "3").method(rounding(Math::ceil));
        s.add("floor", "Rounded down.").example("(-2.1).floor()", "-3").method(rounding(Math::floor));
        s.add("round", "Rounded, halves away from zero.")
                .example("[2.5.round(), (-2.5).round()]", "[3,-3]")
                .method(rounding(NumberMethods::round));
        s.add("log", "The natural logarithm.")
                .example("2.718281828459045.log()", "1")
                .method(real(Math::log));
        s.add("log10", "The logarithm to base 10.").example("1000.log10()", "3").method(real(Math::log10));
        s.add("sin", "The sine of an angle in radians.")
                .example("(pi() / 2).sin()", "1")
                .method(real(StrictMath::sin));
        s.add("cos", "The cosine.").example("pi().cos()", "-1").method(real(StrictMath::cos));
        s.add("tan", "The tangent.")
                .example("(pi() / 3).tan().pow(2).round()", "3")
                .method(real(StrictMath::tan));
        s.add("pow", "Raised to a power, as a float.", Param.number("exponent"))
                .example("2.pow(10)", "1024")
                .method((value, args) -> Math.pow(real(value), real(args.get(0))));
        s.add("max", "The largest number of an array.")
                .example("[3, 7.5, 2].max()", "7.5")
                .method((value, args) -> extreme(value, 1));
        s.add("min", "The smallest number of an array.")
                .example("[3, 7.5, 2].min()", "2")
                .method((value, args) -> extreme(value, -1));
        for (int bits = 8; bits <= 64; bits *= 2) {
            integer(s, bits, true);
            integer(s, bits, false);
        }
        s.add("float32", "A number, or text, with the precision of 32 bits.")
                .example("16777217.float32()", "16777216")
                .method((value, args) -> single(value));
        s.add("float64", "A number, or text, as a float.")
                .example("'1e-2'.float64()", "0.01")
                .method((value, args) -> Coercions.toNumber(value).doubleValue());
        s.add("bitwise_and", "The bits that both integers have.", Param.integer("value"))
                .example("6.bitwise_and(3)", "2")
                .method((value, args) -> Values.integer(value) & args.integer(0));
        s.add("bitwise_or", "The bits that either has.", Param.integer("value"))
                .example("6.bitwise_or(3)", "7")
                .method((value, args) -> Values.integer(value) | args.integer(0));
        s.add("bitwise_xor", "The bits that only one has.", Param.integer("value"))
                .example("6.bitwise_xor(3)", "5")
                .method((value, args) -> Values.integer(value) ^ args.integer(0));
        s.add("parse_big_decimal", "The bytes of a Kafka Connect decimal, as text.", Param.integer("scale"))
                .example("'07c6'.decode('hex').parse_big_decimal(2)", "'19.90'")
                .method((value, args) -> decimal(Values.bytes(value), args.integer(0)));
        return s;
    }

    static double cosineSimilarity(List<@Nullable Object> left, List<@Nullable Object> right) {
        if (left.size() != right.size() || left.isEmpty()) {
            throw new EvaluationFailure("the vectors must have the same length, above 0");
        }
        double lengths = Math.sqrt(dot(left, left)) * Math.sqrt(dot(right, right));
        if (lengths == 0) {
            throw new EvaluationFailure("a vector of zeros has no angle");
        }
        return dot(left, right) / lengths;
    }

    private static double dot(List<@Nullable Object> left, List<@Nullable Object> right) {
        return IntStream.range(0, left.size())
                .mapToDouble(i -> real(left.get(i)) * real(right.get(i)))
                .reduce(0, Double::sum);
    }

    private static void integer(BuiltinSection s, int bits, boolean signed) {
        String kind = (signed ? "a signed" : "an unsigned") + " integer of " + bits + " bits";
        String name = (signed ? "int" : "uint") + bits;
        BigInteger largest = BigInteger.TWO.pow(signed ? bits - 1 : bits).subtract(BigInteger.ONE);
        s.add(name, "A whole number, or text, if it fits " + kind + ".")
                .example(
                        "['0x%x'.%s(), %s.%s().catch(null)]"
                                .formatted(largest, name, largest.add(BigInteger.ONE), name),
                        "[" + largest + ",null]")
                .method((value, args) -> {
                    BigInteger integer = Coercions.toInteger(value);
                    if (signed ? integer.bitLength() >= bits : (integer.signum() < 0 || integer.bitLength() > bits)) {
                        throw new EvaluationFailure(integer + " does not fit " + kind);
                    }
                    return Arithmetic.narrow(integer);
                });
    }

    private static Object abs(Number number) {
        if (number instanceof Long whole) {
            return Math.abs(Math.max(whole, -Long.MAX_VALUE));
        } else if (number instanceof BigInteger big) {
            return big.abs();
        }
        return Math.abs(number.doubleValue());
    }

    private static double round(double number) {
        double floor = Math.floor(Math.abs(number));
        return Math.copySign(Math.abs(number) - floor >= 0.5 ? floor + 1 : floor, number);
    }

    /** The result is an integer if it fits one. */
    private static BuiltinSection.MethodBody rounding(DoubleUnaryOperator rule) {
        return (value, args) -> {
            Number number = Values.number(value);
            if (number instanceof Long || number instanceof BigInteger) {
                return value;
            }
            double rounded = rule.applyAsDouble(number.doubleValue());
            if (Math.abs(rounded) < 0x1p63) {
                return (long) rounded;
            }
            return rounded;
        };
    }

    private static BuiltinSection.MethodBody real(DoubleUnaryOperator function) {
        return (value, args) -> function.applyAsDouble(real(value));
    }

    private static double real(@Nullable Object value) {
        return Values.number(value).doubleValue();
    }

    private static Object extreme(@Nullable Object array, int sign) {
        return Values.array(array).stream()
                .map(Values::number)
                .max((a, b) -> sign * Comparison.order(a, b))
                .orElseThrow(() -> new EvaluationFailure("the array is empty"));
    }

    /** The float that prints with the digits of the narrower one. */
    private static double single(@Nullable Object value) {
        float narrow = Coercions.toNumber(value).floatValue();
        if (Float.isInfinite(narrow)) {
            throw new EvaluationFailure(Values.toText(value) + " does not fit a float of 32 bits");
        }
        return Double.parseDouble(NumberOutput.toString(narrow, true));
    }

    private static String decimal(byte[] unscaled, long scale) {
        if (scale < 0 || scale > 16_383 || unscaled.length == 0 || unscaled.length > 4096) {
            throw new EvaluationFailure("a decimal has 1 to 4096 bytes, and a scale from 0 to 16383");
        }
        return new BigDecimal(new BigInteger(unscaled), (int) scale).toPlainString();
    }
}
