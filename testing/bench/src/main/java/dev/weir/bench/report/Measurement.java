package dev.weir.bench.report;

/** One figure from one run. The measure names its unit. */
public record Measurement(String measure, double value) {
    @Override
    public String toString() {
        return measure + " " + Statistics.format(value);
    }
}
