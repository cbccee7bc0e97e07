package dev.weir.console.api;

import dev.weir.console.history.PlotHistory;
import dev.weir.console.history.PlotKind;
import java.util.List;
import java.util.stream.IntStream;

/** A history's plots as JSON, without the topics that the caller may not see. */
record PlotQueries(PlotHistory history) {
    private static final int TREND_POINTS = 40;

    JsonObject of(ApiCall call, PlotKind kind, String name) {
        PlotHistory.Plot plot = plot(call, kind, name);
        JsonObject json = JsonObject.of("now", System.currentTimeMillis())
                .and("full", history.isFull())
                .and("times", plot.timesMillis());
        for (int line = 0; line < kind.lines().size(); line++) {
            json.and(kind.lines().get(line), plot.values().get(line));
        }
        return json;
    }

    /** The first line, thinned to fit a table's row. */
    List<Double> trend(ApiCall call, PlotKind kind, String name) {
        List<Double> values = plot(call, kind, name).values().get(0);
        int points = Math.min(TREND_POINTS, values.size());
        return IntStream.rangeClosed(1, points)
                .mapToObj(point -> values.get(point * values.size() / points - 1))
                .toList();
    }

    private PlotHistory.Plot plot(ApiCall call, PlotKind kind, String name) {
        return history.plot(
                kind, name, part -> kind != PlotKind.GROUP || call.seesTopic(part), System.currentTimeMillis());
    }
}
