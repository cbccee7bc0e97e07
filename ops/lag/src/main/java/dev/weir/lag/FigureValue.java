package dev.weir.lag;

/** The value of a figure. No figure is negative or NaN, so neither is this: a difference below 0 stops there. */
public record FigureValue(double value, boolean estimated) {
    public static final FigureValue ZERO = exact(0);

    public FigureValue {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("a figure is " + value);
        }
        value = Math.max(0, value);
    }

    public static FigureValue exact(double value) {
        return new FigureValue(value, false);
    }

    public static FigureValue estimate(double value) {
        return new FigureValue(value, true);
    }

    /** The exact seconds between two readings of a clock in milliseconds. */
    public static FigureValue between(long fromMillis, long toMillis) {
        // In floating point, because a producer may send any timestamp at all.
        return exact(((double) toMillis - (double) fromMillis) / 1000);
    }
}
