package dev.weir.console.history;

import java.util.List;

/** What a plot is about, and its lines. */
public enum PlotKind {
    GROUP("time_lag_seconds", "wait_seconds", "production_rate", "consumption_rate"),
    TOPIC("production_rate"),
    PIPELINE("received_rate", "sent_rate");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> lines;

    PlotKind(String... lines) {
        this.lines = List.of(lines);
    }

    public List<String> lines() {
        return lines;
    }

    /** Over a group's topics, rates add up and the longest time counts. */
    double combine(int line, double one, double other) {
        return lines.get(line).endsWith("_rate") ? one + other : Math.max(one, other);
    }
}
