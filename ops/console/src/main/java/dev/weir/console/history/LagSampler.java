package dev.weir.console.history;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.TopicProduction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plotted figures of groups and topics. While nothing moves it asks for no report, since only the waits grow. */
final class LagSampler {
    private static final List<LagFigure> OF_A_GROUP = List.of(
            LagFigure.TIME_LAG_SECONDS, LagFigure.WAIT_SECONDS, LagFigure.PRODUCTION_RATE, LagFigure.CONSUMPTION_RATE);
    private static final int WAIT = OF_A_GROUP.indexOf(LagFigure.WAIT_SECONDS);

    private final Supplier<LagReport> reports;
    private final Supplier<OptionalLong> marks;
    private @Nullable IdleSample atRest;

    private record IdleSample(OptionalLong mark, long millis, Map<PlotHistory.Key, double[]> sample) {}

    LagSampler(Supplier<LagReport> reports, Supplier<OptionalLong> marks) {
        this.reports = reports;
        this.marks = marks;
    }

    /** Blocks. */
    Map<PlotHistory.Key, double[]> sample(long nowMillis) {
        OptionalLong mark = marks.get();
        if (atRest != null && atRest.mark().equals(mark)) {
            return aged(atRest.sample(), (nowMillis - atRest.millis()) / 1e3);
        }
        atRest = null;
        LagReport report = reports.get();
        Map<PlotHistory.Key, double[]> sample = figuresOf(report);
        if (mark.isPresent() && isAtRest(report)) {
            atRest = new IdleSample(mark, nowMillis, sample);
        }
        return sample;
    }

    /** A rate that is above 0, or not known yet, changes with time alone. */
    private static boolean isAtRest(LagReport report) {
        return report.problems().isEmpty()
                && report.production().stream().allMatch(part -> valueOf(part.rate()) == 0)
                && report.rows().stream()
                        .allMatch(row -> row.committedOffset() == null
                                || valueOf(row.summary().get(LagFigure.CONSUMPTION_RATE)) == 0);
    }

    private static Map<PlotHistory.Key, double[]> aged(Map<PlotHistory.Key, double[]> sample, double seconds) {
        Map<PlotHistory.Key, double[]> later = new LinkedHashMap<>();
        sample.forEach((key, values) -> {
            double[] copy = values.clone();
            if (key.kind() == PlotKind.GROUP && copy[WAIT] > 0) {
                copy[WAIT] += Math.max(0, seconds);
            }
            later.put(key, copy);
        });
        return later;
    }

    private static Map<PlotHistory.Key, double[]> figuresOf(LagReport report) {
        Map<PlotHistory.Key, double[]> sample = new LinkedHashMap<>();
        for (LagTotal total : report.byTopic()) {
            LagSummary summary = total.summary();
            // A topic that the group has never read would blank the plots of those that it does read.
            if (summary.status() != LagStatus.NO_COMMIT || summary.get(LagFigure.LAG) != null) {
                sample.put(
                        new PlotHistory.Key(PlotKind.GROUP, total.group(), requireNonNull(total.topic())),
                        OF_A_GROUP.stream()
                                .mapToDouble(figure -> valueOf(summary.get(figure)))
                                .toArray());
            }
        }
        for (TopicProduction topic : report.productionByTopic()) {
            sample.put(new PlotHistory.Key(PlotKind.TOPIC, topic.topic(), ""), new double[] {valueOf(topic.rate())});
        }
        return sample;
    }

    private static double valueOf(@Nullable FigureValue amount) {
        return amount == null ? Double.NaN : amount.value();
    }
}
