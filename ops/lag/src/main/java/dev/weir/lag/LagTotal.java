package dev.weir.lag;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sums and maxima over a group's partitions.
 *
 * @param topic null for the whole group
 */
public record LagTotal(String group, @Nullable String topic, int partitions, LagSummary summary) {
    static LagTotal of(@Nullable String topic, List<LagRow> rows) {
        return new LagTotal(rows.get(0).group(), topic, rows.size(), summaryOf(rows));
    }

    private static LagSummary summaryOf(List<LagRow> rows) {
        LagSummary worst = null;
        for (LagRow row : rows) {
            LagSummary part = row.summary();
            if (part.error() != null) {
                // A sum of the others would pass for the whole.
                return LagSummary.unknown(part.error());
            }
            // Many clients commit nothing to a partition that has never had a record.
            if (row.committedOffset() != null || !Objects.equals(row.endOffset(), 0L)) {
                worst = worst == null || isWorse(part, worst) ? part : worst;
            }
        }
        Map<LagFigure, @Nullable FigureValue> figures = new EnumMap<>(LagFigure.class);
        for (LagFigure figure : LagFigure.OF_A_TOTAL) {
            figures.put(figure, totalOf(figure, rows));
        }
        return worst == null
                ? new LagSummary(LagSummary.known(figures), LagStatus.NO_COMMIT, false, null)
                : new LagSummary(LagSummary.known(figures), worst.status(), worst.statusEstimated(), null);
    }

    private static boolean isWorse(LagSummary one, LagSummary other) {
        int order = requireNonNull(one.status()).compareTo(requireNonNull(other.status()));
        return order > 0 || (order == 0 && !one.statusEstimated());
    }

    private static @Nullable FigureValue totalOf(LagFigure figure, List<LagRow> rows) {
        Predicate<LagRow> always = row -> true;
        return switch (figure) {
            case OFFSET_LAG, LAG, PRODUCTION_RATE -> fold(rows, figure, Double::sum, always);
            case CONSUMPTION_RATE, DELETED_UNREAD, WAITING, IN_FLIGHT, REDELIVERIES, GIVEN_UP ->
                fold(rows, figure, Double::sum, row -> row.committedOffset() != null);
            case TIME_LAG_SECONDS, WAIT_SECONDS -> fold(rows, figure, Math::max, always);
            case MAX_OFFSET_LAG -> fold(rows, LagFigure.OFFSET_LAG, Math::max, always);
            case MAX_LAG -> fold(rows, LagFigure.LAG, Math::max, always);
            case MESSAGE_GAP_SECONDS ->
                fold(rows, figure, Math::max, row -> row.committedOffset() != null && row.committedOffset() > 0);
            case RETENTION_HEADROOM_SECONDS -> fold(rows, figure, Math::min, row -> false);
            case CATCH_UP_SECONDS -> catchUpOf(rows);
        };
    }

    /** A partition that keeps up may have a little unread for ever, which holds up no other. */
    private static @Nullable FigureValue catchUpOf(List<LagRow> rows) {
        FigureValue longest = fold(
                rows,
                LagFigure.CATCH_UP_SECONDS,
                Math::max,
                row -> row.summary().status() != LagStatus.OK && row.summary().isBehind());
        boolean anyBehind = rows.stream().anyMatch(row -> row.summary().isBehind());
        return longest != null && longest.value() == 0 && anyBehind ? null : longest;
    }

    /** Null if a row lacks a figure that applies to it, since the rest would pass for the whole. */
    private static @Nullable FigureValue fold(
            List<LagRow> rows, LagFigure figure, DoubleBinaryOperator combine, Predicate<LagRow> applies) {
        double value = 0;
        boolean any = false;
        boolean estimated = false;
        for (LagRow row : rows) {
            FigureValue next = row.summary().get(figure);
            if (next != null) {
                value = any ? combine.applyAsDouble(value, next.value()) : next.value();
                any = true;
                estimated |= next.estimated();
            } else if (applies.test(row)) {
                return null;
            }
        }
        return any ? new FigureValue(value, estimated) : null;
    }
}
