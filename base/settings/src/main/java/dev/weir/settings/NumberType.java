package dev.weir.settings;

import java.math.BigDecimal;
import java.util.Optional;

/** Numbers in a closed range. */
abstract class NumberType<N extends Number & Comparable<N>> extends ValueType<N> {
    private final String name;
    private final String noun;
    private final N min;
    private final N max;

    private NumberType(String name, String noun, N min, N max) {
        this.name = name;
        this.noun = noun;
        this.min = min;
        this.max = max;
    }

    abstract N valueOf(String text);

    @Override
    public String name() {
        return name;
    }

    @Override
    public String expectation() {
        return max.equals(Long.MAX_VALUE) ? noun + " from " + min + " up" : noun + " from " + min + " to " + max;
    }

    @Override
    public String format(N value) {
        return value.toString();
    }

    @Override
    Optional<N> parse(String text) {
        try {
            N value = valueOf(text);
            return value.compareTo(min) >= 0 && value.compareTo(max) <= 0 ? Optional.of(value) : Optional.empty();
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    static final class OfInt extends NumberType<Integer> {
        OfInt(int min, int max) {
            super("int", "a whole number", min, max);
        }

        @Override
        Integer valueOf(String text) {
            return Integer.valueOf(text);
        }
    }

    static final class OfLong extends NumberType<Long> {
        OfLong(long min, long max) {
            super("long", "a whole number", min, max);
        }

        @Override
        Long valueOf(String text) {
            return Long.valueOf(text);
        }
    }

    static final class OfDouble extends NumberType<Double> {
        OfDouble(double min, double max) {
            super("double", "a number", min, max);
        }

        @Override
        Double valueOf(String text) {
            // Double.valueOf would take "1d", meant as a day, for 1.0.
            return new BigDecimal(text).doubleValue();
        }
    }
}
