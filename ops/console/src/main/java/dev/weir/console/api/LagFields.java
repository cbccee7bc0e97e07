package dev.weir.console.api;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lag's figures in the fields of {@code /api/lag}, and the orders that they give. */
final class LagFields {
    private LagFields() {}

    static JsonObject of(LagTotal total) {
        JsonObject row = JsonObject.of("group", total.group());
        if (total.topic() != null) {
            row.and("topic", total.topic());
        }
        return with(row.and("partitions", total.partitions()), total.summary(), LagFigure.OF_A_TOTAL);
    }

    static JsonObject of(LagRow row) {
        JsonObject position = JsonObject.of("topic", row.topic())
                .and("partition", row.partition())
                .and("committed_offset", row.committedOffset())
                .and("end_offset", row.endOffset());
        return with(position, row.summary(), LagFigure.OF_A_PARTITION);
    }

    private static JsonObject with(JsonObject row, LagSummary summary, Set<LagFigure> figures) {
        for (LagFigure figure : summary.fieldsAmong(figures)) {
            FigureValue amount = summary.get(figure);
            row.and(
                    figure.field(),
                    amount != null && figure.isWhole() ? (Object) Math.round(amount.value()) : valueOf(amount));
        }
        return row.and(
                        "status",
                        summary.status() == null ? null : summary.status().field())
                .and("estimated", summary.estimated())
                .and("error", summary.error());
    }

    static @Nullable Double valueOf(@Nullable FigureValue amount) {
        return amount == null ? null : amount.value();
    }

    /** For sorting, where an unknown figure comes after 0. */
    static double rank(@Nullable FigureValue amount) {
        return amount == null ? -1 : amount.value();
    }

    /** By default the worst comes first, as everywhere else. */
    static <T> PagedListing<T> listing(Function<T, LagSummary> summary, Comparator<T> byName) {
        Comparator<LagSummary> behind = Comparator.<LagSummary, Boolean>comparing(
                        each -> each.error() != null || (each.isBehind() && each.secondsBehind() == null))
                .thenComparingDouble(each -> rank(each.secondsBehind()))
                .reversed()
                .thenComparing(LagSummary.WORST_FIRST);
        PagedListing<T> listing = new PagedListing<T>()
                .by("status", Comparator.comparing(summary, LagSummary.WORST_FIRST))
                .by("behind", Comparator.comparing(summary, behind))
                .by("name", byName);
        for (LagFigure figure : List.of(LagFigure.LAG, LagFigure.PRODUCTION_RATE, LagFigure.CONSUMPTION_RATE)) {
            listing.byLargest(figure.field(), item -> rank(summary.apply(item).get(figure)));
        }
        return listing;
    }
}
