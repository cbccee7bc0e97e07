package dev.weir.lag;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures and the verdict for a partition, a topic or a group.
 *
 * @param figures a figure that cannot be known, or does not apply, is absent
 * @param status null exactly when there is an error
 * @param error why nothing can be said
 */
public record Standing(
        Figures figures,
        @Nullable Status status,
        boolean statusEstimated,
        @Nullable String error) {
    /** An error first, since it may hide anything; then by status, by seconds behind and by records behind. */
    public static final Comparator<Standing> WORST_FIRST = Comparator.comparing(
                    Standing::status, Comparator.nullsLast(Comparator.<Status>naturalOrder()))
            .thenComparingDouble(standing -> {
                Amount behind = standing.secondsBehind();
                return behind == null ? 0 : behind.value();
            })
            .thenComparingDouble(standing -> standing.valueOrZero(Figure.LAG))
            .reversed();

    public Standing {
        if ((status == null) == (error == null)) {
            throw new IllegalArgumentException("a row needs either a status or an error");
        }
    }

    public Standing(
            Map<Figure, Amount> figures, @Nullable Status status, boolean statusEstimated, @Nullable String error) {
        this(Figures.of(figures), status, statusEstimated, error);
    }

    public static Standing unknown(String error) {
        return new Standing(Map.of(), null, false, error);
    }

    public @Nullable Amount get(Figure figure) {
        return figures.get(figure);
    }

    /** Whether any record is left to read. */
    public boolean isBehind() {
        return valueOrZero(Figure.LAG) > 0;
    }

    /** The larger of time lag and wait: the first is 0 for a lone record, the second small for replayed history. */
    public @Nullable Amount secondsBehind() {
        boolean byWait = !figures.containsKey(Figure.TIME_LAG_SECONDS)
                || valueOrZero(Figure.WAIT_SECONDS) > valueOrZero(Figure.TIME_LAG_SECONDS);
        return get(byWait ? Figure.WAIT_SECONDS : Figure.TIME_LAG_SECONDS);
    }

    /** The names of the inexact fields. */
    public List<String> estimated() {
        if (!figures.hasEstimates() && !statusEstimated) {
            return List.of();
        }
        List<String> fields = new ArrayList<>();
        for (Figure figure : Figure.OF_A_TOTAL) {
            if (figures.isEstimate(figure)) {
                fields.add(figure.field());
            }
        }
        if (statusEstimated) {
            fields.add("status");
        }
        return fields;
    }

    private double valueOrZero(Figure figure) {
        return figures.containsKey(figure) ? figures.valueOf(figure) : 0;
    }
}
