package dev.weir.lag;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A standing's figures in one array. A wide report has a hundred thousand, and as objects they would lengthen every collection. */
public final class Figures extends AbstractMap<Figure, Amount> {
    private static final List<Figure> ALL = List.of(Figure.values());

    /** NaN for a figure that is absent. */
    private final double[] values = new double[ALL.size()];

    private final int estimatedBits;

    Figures(Map<Figure, Amount> figures) {
        int bits = 0;
        for (int i = 0; i < values.length; i++) {
            Amount amount = figures.get(ALL.get(i));
            values[i] = amount == null ? Double.NaN : amount.value();
            bits |= amount != null && amount.estimated() ? 1 << i : 0;
        }
        estimatedBits = bits;
    }

    /** NaN if the figure is absent. Unlike {@link #get} it makes no object, which counts in a pass over a whole report. */
    @SuppressWarnings("EnumOrdinal")
    public double valueOf(Figure figure) {
        return values[figure.ordinal()];
    }

    @SuppressWarnings("EnumOrdinal")
    boolean isEstimate(Figure figure) {
        return (estimatedBits >> figure.ordinal() & 1) != 0;
    }

    @Override
    public @Nullable Amount get(Object key) {
        return key instanceof Figure figure && containsKey(figure)
                ? new Amount(valueOf(figure), isEstimate(figure))
                : null;
    }

    @Override
    public boolean containsKey(Object key) {
        return key instanceof Figure figure && !Double.isNaN(valueOf(figure));
    }

    boolean hasEstimates() {
        return estimatedBits != 0;
    }

    @Override
    public Set<Entry<Figure, Amount>> entrySet() {
        Map<Figure, Amount> present = new EnumMap<>(Figure.class);
        for (Figure figure : ALL) {
            Amount amount = get(figure);
            if (amount != null) {
                present.put(figure, amount);
            }
        }
        return Collections.unmodifiableMap(present).entrySet();
    }
}
