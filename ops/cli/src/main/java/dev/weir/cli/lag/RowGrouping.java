package dev.weir.cli.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.LagReport;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.json.LagJson;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a row stands for, beside its group. */
enum RowGrouping {
    GROUP,
    TOPIC,
    PARTITION;

    /** One row of a table: the cells that name it, and how it stands. */
    record Line(List<String> key, LagSummary summary) {}

    List<String> columns() {
        return switch (this) {
            case GROUP -> List.of("group");
            case TOPIC -> List.of("group", "topic");
            case PARTITION -> List.of("group", "topic", "partition");
        };
    }

    List<Line> linesOf(LagReport report) {
        Stream<Line> lines = this == PARTITION
                ? report.rows().stream()
                        .map(row -> new Line(
                                List.of(row.group(), row.topic(), Integer.toString(row.partition())), row.summary()))
                : totalsOf(report).stream()
                        .map(total -> new Line(
                                total.topic() == null ? List.of(total.group()) : List.of(total.group(), total.topic()),
                                total.summary()));
        // A group's worst status and its longest delay may be in different rows, so rows alone would rank groups
        // otherwise.
        Map<String, Integer> ranks = new HashMap<>();
        report.byGroup().stream()
                .sorted(Comparator.comparing(LagTotal::summary, LagSummary.WORST_FIRST))
                .forEachOrdered(total -> ranks.put(total.group(), ranks.size()));
        return lines.sorted(Comparator.<Line>comparingInt(
                                line -> requireNonNull(ranks.get(line.key().get(0))))
                        .thenComparing(Line::summary, LagSummary.WORST_FIRST))
                .toList();
    }

    String jsonOf(LagReport report) {
        return this == PARTITION ? LagJson.ofRows(report.rows()) : LagJson.ofTotals(totalsOf(report));
    }

    private List<LagTotal> totalsOf(LagReport report) {
        return this == GROUP ? report.byGroup() : report.byTopic();
    }
}
