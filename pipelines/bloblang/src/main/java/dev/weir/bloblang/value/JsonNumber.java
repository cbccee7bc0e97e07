package dev.weir.bloblang.value;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number that keeps the digits it was written with, as Go's {@code json.Number} does. Arithmetic reads it as a float. */
public final class JsonNumber extends Number {
    private static final long serialVersionUID = 1;

    /** The one integer whose digits a long would change. */
    static final JsonNumber NEGATIVE_ZERO = new JsonNumber("-0");

    private static final Pattern JSON = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private final String digits;

    JsonNumber(String digits) {
        this.digits = digits;
    }

    /** A float, unless the nearest one has another value than these digits. */
    public static Number floatUnlessRounded(String digits) {
        double rounded = Double.parseDouble(digits);
        JsonNumber exact = new JsonNumber(digits);
        return JSON.matcher(digits).matches() && Comparison.compareExactly(exact, rounded) != 0
                ? exact
                : (Number) rounded;
    }

    @Override
    public double doubleValue() {
        return NumberInput.parseDouble(digits, true);
    }

    @Override
    public float floatValue() {
        return NumberInput.parseFloat(digits, true);
    }

    @Override
    public long longValue() {
        double rounded = doubleValue();
        // Within these bounds the exponent is small enough to work with, and a float may have rounded the units.
        return Math.abs(rounded) >= 1 && Math.abs(rounded) < 0x1p63
                ? new BigDecimal(digits).longValue()
                : (long) rounded;
    }

    @Override
    public int intValue() {
        return (int) longValue();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof JsonNumber number && digits.equals(number.digits);
    }

    @Override
    public int hashCode() {
        return digits.hashCode();
    }

    @Override
    public String toString() {
        return digits;
    }
}
