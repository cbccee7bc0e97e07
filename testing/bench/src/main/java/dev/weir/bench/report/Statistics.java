package dev.weir.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.LongStream;

public final class Statistics {
    private Statistics() {}

    /** The smallest value that at least this percentage of the values do not exceed. */
    public static long percentile(long[] values, int percent) {
        long[] sorted = LongStream.of(values).sorted().toArray();
        int rank = (int) (((long) sorted.length * percent + 99) / 100);
        return sorted[Math.max(rank, 1) - 1];
    }

    static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** Three significant digits, which is already more than a shared machine repeats. */
    static String format(double value) {
        if (!Double.isFinite(value)) {
            return "-";
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }
}
