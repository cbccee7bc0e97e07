package dev.weir.console.api;

import dev.weir.lag.Amount;
import dev.weir.lag.Figure;
import dev.weir.lag.LagRow;
import dev.weir.lag.Standing;
import dev.weir.lag.Total;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lag's figures in the fields of {@code /api/lag}, and the orders that they give. */
final class Standings {
    private Standings() {}

    static Json of(Total total) {
        Json row = Json.of("group", total.group());
        if (total.topic() != null) {
            row.and("topic", total.topic());
        }
        return with(row.and("partitions", total.partitions()), total.standing(), Figure.OF_A_TOTAL);
    }

    static Json of(LagRow row) {
        Json position = Json.of("topic", row.topic())
                .and("partition", row.partition())
                .and("committed_offset", row.committedOffset())
                .and("end_offset", row.endOffset());
        return with(position, row.standing(), Figure.OF_A_PARTITION);
    }

    private static Json with(Json row, Standing standing, Set<Figure> figures) {
        for (Figure figure : figures) {
            Amount amount = standing.get(figure);
            row.and(
                    figure.field(),
                    amount != null && figure.isWhole() ? (Object) Math.round(amount.value()) : valueOf(amount));
        }
        return row.and(
                        "status",
                        standing.status() == null ? null : standing.status().field())
                .and("estimated", standing.estimated())
                .and("error", standing.error());
    }

    static @Nullable Double valueOf(@Nullable Amount amount) {
        return amount == null ? null : amount.value();
    }

    /** For sorting, where an unknown figure comes after 0. */
    static double rank(@Nullable Amount amount) {
        return amount == null ? -1 : amount.value();
    }

    /** By default an error comes first, since it may hide anything, and then whatever is the most seconds behind. */
    static <T> Listing<T> listing(Function<T, Standing> standing, Comparator<T> byName) {
        Comparator<Standing> behind = Comparator.<Standing, Boolean>comparing(each -> each.error() != null)
                .thenComparingDouble(each -> rank(each.secondsBehind()))
                .reversed()
                .thenComparing(Standing.WORST_FIRST);
        Listing<T> listing = new Listing<T>()
                .by("behind", Comparator.comparing(standing, behind))
                .by("status", Comparator.comparing(standing, Standing.WORST_FIRST))
                .by("name", byName);
        for (Figure figure : List.of(Figure.LAG, Figure.PRODUCTION_RATE, Figure.CONSUMPTION_RATE)) {
            listing.byLargest(figure.field(), item -> rank(standing.apply(item).get(figure)));
        }
        return listing;
    }
}
