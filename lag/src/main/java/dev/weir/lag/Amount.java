package dev.weir.lag;

/** The value of a figure. No figure is negative or NaN, so neither is this: a difference below 0 stops there. */
public record Amount(double value, boolean estimated) {
    public static final Amount ZERO = exact(0);

    public Amount {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException("a figure is " + value);
        }
        value = Math.max(0, value);
    }

    public static Amount exact(double value) {
        return new Amount(value, false);
    }

    public static Amount estimate(double value) {
        return new Amount(value, true);
    }

    /** The exact seconds between two readings of a clock in milliseconds. */
    public static Amount between(long fromMillis, long toMillis) {
        // In floating point, because a producer may send any timestamp at all.
        return exact(((double) toMillis - (double) fromMillis) / 1000);
    }

    public Amount asEstimate() {
        return estimate(value);
    }
}
