package dev.weir.lag;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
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
        List<LagSummary> all = new ArrayList<>(rows.size());
        List<LagSummary> read = new ArrayList<>(rows.size());
        LagSummary worst = null;
        for (LagRow row : rows) {
            LagSummary part = row.summary();
            if (part.error() != null) {
                // A sum of the others would pass for the whole.
                return LagSummary.unknown(part.error());
            }
            all.add(part);

            // Many clients commit nothing to a partition that has never had a record.
            boolean counts = row.committedOffset() != null || !Objects.equals(row.endOffset(), 0L);
            if (counts) {
                read.add(part);
                worst = worst == null || isWorse(part, worst) ? part : worst;
            }
        }
        Map<LagFigure, @Nullable FigureValue> figures = new EnumMap<>(LagFigure.class);
        for (LagFigure figure : LagFigure.OF_A_TOTAL) {
            figures.put(figure, totalOf(figure, figure == LagFigure.PRODUCTION_RATE ? all : read));
        }
        return worst == null
                ? new LagSummary(LagSummary.known(figures), LagStatus.NO_COMMIT, false, null)
                : new LagSummary(LagSummary.known(figures), worst.status(), worst.statusEstimated(), null);
    }

    private static boolean isWorse(LagSummary one, LagSummary other) {
        int order = requireNonNull(one.status()).compareTo(requireNonNull(other.status()));
        return order > 0 || (order == 0 && !one.statusEstimated());
    }

    private static @Nullable FigureValue totalOf(LagFigure figure, List<LagSummary> parts) {
        Predicate<LagSummary> always = part -> true;
        Predicate<LagSummary> never = part -> false;
        return switch (figure) {
            case OFFSET_LAG, LAG, PRODUCTION_RATE, CONSUMPTION_RATE, DELETED_UNREAD ->
                fold(parts, figure, Double::sum, always);
            case TIME_LAG_SECONDS, WAIT_SECONDS -> fold(parts, figure, Math::max, always);
            case MAX_OFFSET_LAG -> fold(parts, LagFigure.OFFSET_LAG, Math::max, always);
            case MAX_LAG -> fold(parts, LagFigure.LAG, Math::max, always);
            case MESSAGE_GAP_SECONDS -> fold(parts, figure, Math::max, never);
            case RETENTION_HEADROOM_SECONDS -> fold(parts, figure, Math::min, never);
            case CATCH_UP_SECONDS ->
                parts.stream().anyMatch(LagTotal::neverCatchesUp) ? null : fold(parts, figure, Math::max, always);
        };
    }

    private static boolean neverCatchesUp(LagSummary part) {
        return part.status() != LagStatus.OK && !part.figures().containsKey(LagFigure.CATCH_UP_SECONDS);
    }

    /** With a needed part missing the result is only a lower bound, and a lower bound of 0 says nothing. */
    private static @Nullable FigureValue fold(
            List<LagSummary> parts, LagFigure figure, DoubleBinaryOperator combine, Predicate<LagSummary> isNeeded) {
        double value = 0;
        boolean any = false;
        boolean estimated = false;
        boolean incomplete = false;
        for (LagSummary part : parts) {
            FigureValue next = part.get(figure);
            if (next == null) {
                incomplete |= isNeeded.test(part);
            } else {
                value = any ? combine.applyAsDouble(value, next.value()) : next.value();
                any = true;
                estimated |= next.estimated();
            }
        }
        return !any || (incomplete && value == 0) ? null : new FigureValue(value, estimated || incomplete);
    }
}
