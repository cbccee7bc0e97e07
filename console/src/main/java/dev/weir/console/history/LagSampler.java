package dev.weir.console.history;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagReport;
import dev.weir.lag.Standing;
import dev.weir.lag.Status;
import dev.weir.lag.TopicProduction;
import dev.weir.lag.Total;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The plotted figures of groups and topics. While nothing moves it asks for no report, since only the waits grow. */
final class LagSampler {
    private static final List<Figure> OF_A_GROUP =
            List.of(Figure.TIME_LAG_SECONDS, Figure.WAIT_SECONDS, Figure.PRODUCTION_RATE, Figure.CONSUMPTION_RATE);
    private static final int WAIT = OF_A_GROUP.indexOf(Figure.WAIT_SECONDS);

    private final Supplier<LagReport> reports;
    private final Supplier<OptionalLong> marks;
    private @Nullable AtRest atRest;

    private record AtRest(OptionalLong mark, long millis, Map<History.Key, double[]> sample) {}

    LagSampler(Supplier<LagReport> reports, Supplier<OptionalLong> marks) {
        this.reports = reports;
        this.marks = marks;
    }

    /** Blocks. */
    Map<History.Key, double[]> sample(long nowMillis) {
        OptionalLong mark = marks.get();
        if (atRest != null && atRest.mark().equals(mark)) {
            return aged(atRest.sample(), (nowMillis - atRest.millis()) / 1e3);
        }
        atRest = null;
        LagReport report = reports.get();
        Map<History.Key, double[]> sample = figuresOf(report);
        if (mark.isPresent() && isAtRest(report)) {
            atRest = new AtRest(mark, nowMillis, sample);
        }
        return sample;
    }

    /** A rate that is above 0, or not known yet, changes with time alone. */
    private static boolean isAtRest(LagReport report) {
        return report.problems().isEmpty()
                && report.production().stream().allMatch(part -> valueOf(part.rate()) == 0)
                && report.rows().stream()
                        .allMatch(row -> row.committedOffset() == null
                                || valueOf(row.standing().get(Figure.CONSUMPTION_RATE)) == 0);
    }

    private static Map<History.Key, double[]> aged(Map<History.Key, double[]> sample, double seconds) {
        Map<History.Key, double[]> later = new LinkedHashMap<>();
        sample.forEach((key, values) -> {
            double[] copy = values.clone();
            if (key.kind() == Kind.GROUP && copy[WAIT] > 0) {
                copy[WAIT] += Math.max(0, seconds);
            }
            later.put(key, copy);
        });
        return later;
    }

    private static Map<History.Key, double[]> figuresOf(LagReport report) {
        Map<History.Key, double[]> sample = new LinkedHashMap<>();
        for (Total total : report.byTopic()) {
            Standing standing = total.standing();
            // A topic that the group has never read would blank the plots of those that it does read.
            if (standing.status() != Status.NO_COMMIT || standing.get(Figure.LAG) != null) {
                sample.put(
                        new History.Key(Kind.GROUP, total.group(), requireNonNull(total.topic())),
                        OF_A_GROUP.stream()
                                .mapToDouble(figure -> valueOf(standing.get(figure)))
                                .toArray());
            }
        }
        for (TopicProduction topic : report.productionByTopic()) {
            sample.put(new History.Key(Kind.TOPIC, topic.topic(), ""), new double[] {valueOf(topic.rate())});
        }
        return sample;
    }

    private static double valueOf(@Nullable Amount amount) {
        return amount == null ? Double.NaN : amount.value();
    }
}
