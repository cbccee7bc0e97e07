package dev.weir.bloblang.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;

/** Go's ways of printing a float with the fewest digits that identify it. */
public final class Floats {
    private Floats() {}

    static String json(double value) {
        if (!Double.isFinite(value)) {
            throw new EvaluationFailure("JSON cannot represent " + general(value, 0));
        }
        return shortest(value, -6, 21, 1);
    }

    /** Go's {@code %g}, which uses an exponent from ten to the given power. */
    public static String general(double value, int exponentFrom) {
        if (Double.isNaN(value)) {
            return "NaN";
        } else if (Double.isInfinite(value)) {
            return value > 0 ? "+Inf" : "-Inf";
        }
        return shortest(value, -4, exponentFrom, 2);
    }

    private static String shortest(double value, int plainFrom, int exponentFrom, int exponentDigits) {
        // Double.toString gives surplus digits before JDK 19.
        String text = NumberOutput.toString(value, true);
        if (text.indexOf('E') < 0 && Math.abs(value) < Math.pow(10, Math.min(7, exponentFrom))) {
            return text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
        }
        BigDecimal decimal = new BigDecimal(text).stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent >= plainFrom && exponent < exponentFrom) {
            return decimal.toPlainString();
        }
        String power = Integer.toString(Math.abs(exponent));
        return decimal.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + "0".repeat(Math.max(0, exponentDigits - power.length()))
                + power;
    }
}
