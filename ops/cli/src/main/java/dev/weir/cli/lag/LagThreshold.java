package dev.weir.cli.lag;

import dev.weir.cli.terminal.DurationFormat;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bound that a script sets on one figure. */
record LagThreshold(String option, LagFigure figure, String given, Duration most) {
    private static final int MOST_NAMED = 10;

    static LagThreshold parse(String option, LagFigure figure, String given) {
        return new LagThreshold(option, figure, given, DurationFormat.parse(option, given));
    }

    /** One line for each partition that is over the limit, or cannot be shown to be within it. */
    List<String> breachesIn(LagReport report) {
        List<String> breaches = new ArrayList<>();
        for (RowGrouping.Line line : RowGrouping.PARTITION.linesOf(report)) {
            String breach = breachOf(line.summary());
            if (breach != null) {
                breaches.add("Group '%s' in %s-%s: %s"
                        .formatted(
                                line.key().get(0), line.key().get(1), line.key().get(2), breach));
            }
        }
        int unnamed = breaches.size() - MOST_NAMED;
        if (unnamed > 0) {
            breaches.subList(MOST_NAMED, breaches.size()).clear();
            breaches.add("And " + unnamed + " more for " + option);
        }
        return breaches;
    }

    private @Nullable String breachOf(LagSummary summary) {
        if (summary.error() != null) {
            return "cannot check " + option + ", because " + summary.error();
        }
        if (summary.status() == LagStatus.PAST_END) {
            return "cannot check " + option + ", because the commit is past the end of the log";
        }
        if (!summary.isBehind() || summary.status() == LagStatus.NO_COMMIT) {
            return null;
        }
        // Where records have no timestamps, how long they have waited is the nearest thing to time lag.
        FigureValue amount = figure == LagFigure.TIME_LAG_SECONDS && summary.get(figure) == null
                ? summary.get(LagFigure.WAIT_SECONDS)
                : summary.get(figure);
        if (amount == null) {
            return "cannot check " + option + ", because records are unread and " + figure.field() + " is not known";
        }
        return amount.value() > most.toMillis() / 1000.0
                ? LagFormat.time(amount) + " is over " + option + " " + given
                : null;
    }
}
