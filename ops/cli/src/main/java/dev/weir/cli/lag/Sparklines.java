package dev.weir.cli.lag;

import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The lag of each row over the latest refreshes, drawn as bars from 0 to its peak and an arrow. */
final class Sparklines {
    private static final int POINTS = 12;
    private static final String BARS = "▁▂▃▄▅▆▇█";

    private Map<List<String>, Deque<Double>> history = new HashMap<>();

    /** A row that is missing or has no lag loses its past, so that no gap is drawn as if it were not there. */
    void add(List<RowGrouping.Line> lines) {
        Map<List<String>, Deque<Double>> kept = new HashMap<>();
        for (RowGrouping.Line line : lines) {
            FigureValue lag = line.summary().get(LagFigure.LAG);
            if (lag != null) {
                Deque<Double> points = history.getOrDefault(line.key(), new ArrayDeque<>());
                if (points.size() == POINTS) {
                    points.removeFirst();
                }
                points.addLast(lag.value());
                kept.put(line.key(), points);
            }
        }
        history = kept;
    }

    String of(List<String> key) {
        Deque<Double> points = history.get(key);
        if (points == null) {
            return "";
        }
        double peak = Math.max(1, Collections.max(points));
        StringBuilder drawn = new StringBuilder();
        points.forEach(lag -> drawn.append(BARS.charAt((int) Math.ceil(lag / peak * (BARS.length() - 1)))));
        int direction = Double.compare(points.getLast(), points.getFirst());
        return drawn.append(direction > 0 ? " ↑" : direction < 0 ? " ↓" : " →").toString();
    }
}
