package dev.weir.cli.lag;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.TableOutput;
import dev.weir.lag.FigureValue;
import dev.weir.lag.LagFigure;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A report for people: the worst first, and last the topics that nobody reads. */
record LagTable(RowGrouping detail, @Nullable Sparklines trends) {
    /** Each call adds a point to the trends. */
    List<String> linesOf(LagReport report) {
        List<RowGrouping.Line> lines = detail.linesOf(report);
        List<String> columns = new ArrayList<>(detail.columns());
        columns.addAll(List.of("status", "lag", "time_lag", "wait", "in/s", "out/s"));
        if (trends != null) {
            trends.add(lines);
            columns.add("trend");
        }
        columns.add("outlook");
        TableOutput table = new TableOutput(columns.toArray(String[]::new));
        for (RowGrouping.Line line : lines) {
            LagSummary summary = line.summary();
            addRow(table, line.key(), LagFormat.status(summary), summary.figures(), LagFormat.outlook(summary));
        }
        Set<String> read = report.rows().stream().map(LagRow::topic).collect(Collectors.toSet());
        if (detail == RowGrouping.TOPIC) {
            report.productionByTopic().stream()
                    .filter(topic -> !read.contains(topic.topic()))
                    .forEach(topic -> addUnread(table, List.of("", topic.topic()), topic.rate(), topic.error()));
        } else if (detail == RowGrouping.PARTITION) {
            report.production().stream()
                    .filter(part -> !read.contains(part.topic()))
                    .forEach(part -> addUnread(
                            table,
                            List.of("", part.topic(), Integer.toString(part.partition())),
                            part.rate(),
                            part.error()));
        }
        return table.lines();
    }

    private void addUnread(TableOutput table, List<String> key, @Nullable FigureValue rate, @Nullable String error) {
        Map<LagFigure, FigureValue> figures = rate == null ? Map.of() : Map.of(LagFigure.PRODUCTION_RATE, rate);
        addRow(table, key, error == null ? "" : "unknown", figures, requireNonNullElse(error, "no group reads it"));
    }

    private void addRow(
            TableOutput table, List<String> key, String status, Map<LagFigure, FigureValue> figures, String outlook) {
        List<@Nullable Object> cells = new ArrayList<>(key);
        cells.add(status);
        cells.add(LagFormat.count(figures.get(LagFigure.LAG)));
        cells.add(LagFormat.time(figures.get(LagFigure.TIME_LAG_SECONDS)));
        cells.add(LagFormat.time(figures.get(LagFigure.WAIT_SECONDS)));
        cells.add(LagFormat.rate(figures.get(LagFigure.PRODUCTION_RATE)));
        cells.add(LagFormat.rate(figures.get(LagFigure.CONSUMPTION_RATE)));
        if (trends != null) {
            cells.add(trends.of(key));
        }
        cells.add(outlook);
        table.row(cells.toArray());
    }
}
