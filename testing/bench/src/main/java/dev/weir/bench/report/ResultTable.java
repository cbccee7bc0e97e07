package dev.weir.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Gathers the readings of every round. */
public final class ResultTable {
    private record Row(String workload, String measure) {}

    private final Map<Row, Map<String, List<Double>>> valuesBySide = new LinkedHashMap<>();

    public void add(String workload, String side, Measurement reading) {
        valuesBySide
                .computeIfAbsent(new Row(workload, reading.measure()), unused -> new HashMap<>())
                .computeIfAbsent(side, unused -> new ArrayList<>())
                .add(reading.value());
    }

    /** One table for each set of sides. A cell holds the median, and the range if there were several rounds. */
    public String markdown(List<ColumnPair> pairings) {
        Map<List<String>, StringBuilder> tables = new LinkedHashMap<>();
        for (ColumnPair pairing : pairings) {
            valuesBySide.forEach((row, values) -> {
                if (row.workload().equals(pairing.workload())) {
                    tables.computeIfAbsent(pairing.sides(), ResultTable::heading)
                            .append(line(row, pairing.sides(), values));
                }
            });
        }
        return String.join("\n", tables.values());
    }

    private static StringBuilder heading(List<String> sides) {
        List<String> columns = new ArrayList<>(sides);
        if (sides.size() == 2) {
            columns.add("Ratio");
        }
        return new StringBuilder("| Workload | Measure | " + String.join(" | ", columns) + " |\n")
                .append("|---|---|" + "--:|".repeat(columns.size()) + "\n");
    }

    private static String line(Row row, List<String> sides, Map<String, List<Double>> values) {
        List<List<Double>> columns =
                sides.stream().map(side -> values.getOrDefault(side, List.of())).toList();
        StringJoiner line = new StringJoiner(" | ", "| ", " |\n")
                .add("`" + row.workload() + "`")
                .add(row.measure());
        columns.forEach(column -> line.add(cell(column)));
        if (columns.size() == 2) {
            line.add(ratio(columns.get(0), columns.get(1)));
        }
        return line.toString();
    }

    private static String cell(List<Double> values) {
        if (values.isEmpty()) {
            return "-";
        }
        String range = " (" + Statistics.format(Collections.min(values)) + " to "
                + Statistics.format(Collections.max(values)) + ")";
        return Statistics.format(Statistics.median(values)) + (values.size() > 1 ? range : "");
    }

    private static String ratio(List<Double> subject, List<Double> baseline) {
        return subject.isEmpty() || baseline.isEmpty()
                ? "-"
                : Statistics.format(Statistics.median(subject) / Statistics.median(baseline));
    }
}
