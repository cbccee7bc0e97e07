package dev.weir.lag;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The figures and the verdict for a partition, a topic or a group.
 *
 * @param figures a figure that cannot be known, or does not apply, is absent
 * @param status null exactly when there is an error
 * @param error why nothing can be said
 */
public record LagSummary(
        Map<LagFigure, FigureValue> figures,
        @Nullable LagStatus status,
        boolean statusEstimated,
        @Nullable String error) {
    /** An error first, since it may hide anything; then by status, by seconds behind (unknown first) and by records behind. */
    public static final Comparator<LagSummary> WORST_FIRST = Comparator.comparing(
                    LagSummary::status, Comparator.nullsLast(Comparator.<LagStatus>naturalOrder()))
            .thenComparingDouble(summary -> {
                FigureValue behind = summary.secondsBehind();
                return behind != null ? behind.value() : summary.isBehind() ? Double.MAX_VALUE : 0;
            })
            .thenComparingDouble(summary -> summary.valueOrZero(LagFigure.LAG))
            .reversed();

    public LagSummary {
        if ((status == null) == (error == null)) {
            throw new IllegalArgumentException("a row needs either a status or an error");
        }
    }

    /** Leaves out the figures that are null. */
    public static Map<LagFigure, FigureValue> known(Map<LagFigure, @Nullable FigureValue> figures) {
        Map<LagFigure, FigureValue> known = new EnumMap<>(LagFigure.class);
        figures.forEach((figure, amount) -> known.compute(figure, (same, none) -> amount));
        return known;
    }

    public static LagSummary unknown(String error) {
        return new LagSummary(Map.of(), null, false, error);
    }

    public @Nullable FigureValue get(LagFigure figure) {
        return figures.get(figure);
    }

    /** Those of the figures that its row has a field for. */
    public List<LagFigure> fieldsAmong(Set<LagFigure> all) {
        return all.stream()
                .filter(figure -> figures.containsKey(figure) || !LagFigure.OF_A_SHARE_GROUP.contains(figure))
                .toList();
    }

    /** Whether any record is left to read. */
    public boolean isBehind() {
        return valueOrZero(LagFigure.LAG) > 0;
    }

    /**
     * The larger of time lag and wait: the first is 0 for a lone record, the second small for replayed history. So a time lag
     * of 0 says nothing without a wait.
     */
    public @Nullable FigureValue secondsBehind() {
        boolean byWait = valueOrZero(LagFigure.TIME_LAG_SECONDS) == 0
                || valueOrZero(LagFigure.WAIT_SECONDS) > valueOrZero(LagFigure.TIME_LAG_SECONDS);
        return get(byWait ? LagFigure.WAIT_SECONDS : LagFigure.TIME_LAG_SECONDS);
    }

    /** The names of the inexact fields. */
    public List<String> estimated() {

        List<String> fields = new ArrayList<>();
        for (LagFigure figure : LagFigure.OF_A_TOTAL) {
            FigureValue amount = figures.get(figure);
            if (amount != null && amount.estimated()) {
                fields.add(figure.field());
            }
        }
        if (statusEstimated) {
            fields.add("status");
        }
        return fields;
    }

    public double valueOr(LagFigure figure, double absent) {
        FigureValue amount = figures.get(figure);
        return amount == null ? absent : amount.value();
    }

    private double valueOrZero(LagFigure figure) {
        return valueOr(figure, 0);
    }
}
