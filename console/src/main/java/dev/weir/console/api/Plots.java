package dev.weir.console.api;

import dev.weir.console.history.History;
import dev.weir.console.history.Kind;
import java.util.List;
import java.util.stream.IntStream;

/** A history's plots as JSON, without the topics that the caller may not see. */
record Plots(History history) {
    private static final int TREND_POINTS = 40;

    Json of(Call call, Kind kind, String name) {
        History.Plot plot = plot(call, kind, name);
        Json json = Json.of("now", System.currentTimeMillis())
                .and("full", history.isFull())
                .and("times", plot.timesMillis());
        for (int line = 0; line < kind.lines().size(); line++) {
            json.and(kind.lines().get(line), plot.values().get(line));
        }
        return json;
    }

    /** The first line, thinned to fit a table's row. */
    List<Double> trend(Call call, Kind kind, String name) {
        List<Double> values = plot(call, kind, name).values().get(0);
        int points = Math.min(TREND_POINTS, values.size());
        return IntStream.rangeClosed(1, points)
                .mapToObj(point -> values.get(point * values.size() / points - 1))
                .toList();
    }

    private History.Plot plot(Call call, Kind kind, String name) {
        return history.plot(kind, name, part -> kind != Kind.GROUP || call.seesTopic(part), System.currentTimeMillis());
    }
}
