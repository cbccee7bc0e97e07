package dev.weir.lag;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A standing's figures in one array. A wide report has a hundred thousand, and as objects they would lengthen every collection. */
public final class LagFigures extends AbstractMap<LagFigure, FigureValue> {
    private static final List<LagFigure> ALL = List.of(LagFigure.values());

    /** NaN for a figure that is absent. */
    private final double[] values;

    private final int estimatedBits;

    private LagFigures(double[] values, int estimatedBits) {
        this.values = values;
        this.estimatedBits = estimatedBits;
    }

    static LagFigures of(Map<LagFigure, FigureValue> figures) {
        Builder builder = new Builder();
        figures.forEach(builder::put);
        return builder.build();
    }

    /** NaN if the figure is absent. Unlike {@link #get} it makes no object, which counts in a pass over a whole report. */
    @SuppressWarnings("EnumOrdinal")
    public double valueOf(LagFigure figure) {
        return values[figure.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    boolean isEstimate(LagFigure figure) {
        return (estimatedBits >> figure.ordinal() & 1) != 0;
    }

    @Override
    public @Nullable FigureValue get(Object key) {
        return key instanceof LagFigure figure && containsKey(figure)
                ? new FigureValue(valueOf(figure), isEstimate(figure))
                : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return key instanceof LagFigure figure && !Double.isNaN(valueOf(figure));
    }

    boolean hasEstimates() {
        return estimatedBits != 0;
    }

    @Override
    public Set<Entry<LagFigure, FigureValue>> entrySet() {
        Map<LagFigure, FigureValue> present = new EnumMap<>(LagFigure.class);
        for (LagFigure figure : ALL) {
            FigureValue amount = get(figure);
            if (amount != null) {
                present.put(figure, amount);
            }
        }
        return Collections.unmodifiableMap(present).entrySet();
    }

    /** Builds once. */
    public static final class Builder {
        private final double[] values = new double[ALL.size()];
        private int estimatedBits;

        public Builder() {
            Arrays.fill(values, Double.NaN);
        }

        /** Null leaves the figure absent. Each figure is put at most once. */
        @SuppressWarnings("EnumOrdinal")
        public void put(LagFigure figure, @Nullable FigureValue amount) {
            if (amount != null) {
                values[figure.ordinal()] = amount.value();
                estimatedBits |= amount.estimated() ? 1 << figure.ordinal() : 0;
            }
        }

        public LagFigures build() {
            return new LagFigures(values, estimatedBits);
        }
    }
}
