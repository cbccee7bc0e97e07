package dev.weir.cli.lag;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.DurationFormat;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagStatus;
import dev.weir.lag.LagSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Figures for people. A tilde marks an estimate, and null is left for the table to show as a dash. */
final class LagFormat {
    /** Retention that is further off than this is not worth a glance. */
    private static final double NEAR_SECONDS = 86_400;

    private LagFormat() {}

    static @Nullable String count(@Nullable FigureValue amount) {
        return amount == null ? null : mark(amount) + Math.round(amount.value());
    }

    static @Nullable String time(@Nullable FigureValue amount) {
        return amount == null ? null : mark(amount) + DurationFormat.format(amount.value());
    }

    static @Nullable String rate(@Nullable FigureValue amount) {
        if (amount == null || amount.value() == 0 || amount.value() >= 10) {
            return count(amount);
        }
        return mark(amount) + String.format(Locale.ROOT, amount.value() < 1 ? "%.2f" : "%.1f", amount.value());
    }

    static String status(LagSummary summary) {
        return summary.status() == null
                ? "unknown"
                : (summary.statusEstimated() ? "~" : "") + summary.status().field();
    }

    /** Such as "4m 12s behind, catches up in 9m". */
    static String outlook(LagSummary summary) {
        if (summary.error() != null) {
            return summary.error();
        }
        List<String> parts = new ArrayList<>();
        FigureValue deleted = summary.get(LagFigure.DELETED_UNREAD);
        if (deleted != null && deleted.value() > 0) {
            parts.add(count(deleted) + " deleted unread");
        }
        if (summary.status() == LagStatus.PAST_END) {
            parts.add("a commit is past the end of the log");
        }
        if (summary.isBehind()) {
            parts.add(requireNonNullElse(time(summary.secondsBehind()), "an unknown time") + " behind");
            addForecast(summary, parts);
        }
        if (summary.status() == LagStatus.NO_COMMIT) {
            parts.add(
                    summary.get(LagFigure.DELETED_UNREAD) == null
                            ? "nothing committed"
                            : "some partitions have no commit");
        }
        if (parts.isEmpty()) {
            parts.add("caught up");
        }
        addDeliveries(summary, parts);
        return String.join(", ", parts);
    }

    private static void addDeliveries(LagSummary summary, List<String> parts) {
        for (LagFigure figure : LagFigure.OF_A_SHARE_GROUP) {
            if (summary.valueOr(figure, 0) > 0) {
                parts.add(count(summary.get(figure)) + " " + figure.field().replace('_', ' '));
            }
        }
    }

    private static void addForecast(LagSummary summary, List<String> parts) {
        FigureValue catchUp = summary.get(LagFigure.CATCH_UP_SECONDS);
        FigureValue headroom = summary.get(LagFigure.RETENTION_HEADROOM_SECONDS);
        if (summary.status() == LagStatus.STALLED) {
            parts.add("not moving");
        } else if (summary.status() == LagStatus.FALLING_BEHIND) {
            parts.add("not catching up");
        } else if (summary.status() != LagStatus.OK && catchUp != null) {
            parts.add("catches up in " + mark(catchUp) + DurationFormat.formatRoughly(catchUp.value()));
        }
        boolean inTime = catchUp != null && headroom != null && catchUp.value() < headroom.value();
        if (headroom != null && headroom.value() < NEAR_SECONDS && summary.status() != LagStatus.OK && !inTime) {
            parts.add(
                    headroom.value() < 1
                            ? "may lose data at any moment"
                            : "loses data in " + mark(headroom) + DurationFormat.formatRoughly(headroom.value()));
        }
    }

    private static String mark(FigureValue amount) {
        return amount.estimated() ? "~" : "";
    }
}
