package dev.weir.cli.terminal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows under named columns. In JSON, an array of objects. */
public final class TableOutput implements CommandOutput {
    private static final String GAP = "  ";

    private final List<String> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    public TableOutput(String... columns) {
        this.columns = List.of(columns);
    }

    public TableOutput row(@Nullable Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalArgumentException(cells.length + " cells do not fit the columns " + columns);
        }
        rows.add(Arrays.asList(cells));
        return this;
    }

    /** A constant as a cell, and as users type it. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    @Override
    public List<String> lines() {
        List<List<String>> grid = new ArrayList<>();
        grid.add(columns.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList());
        rows.forEach(row -> grid.add(row.stream().map(TableOutput::text).toList()));
        int[] widths = new int[columns.size()];
        for (List<String> cells : grid) {
            Arrays.setAll(widths, i -> Math.max(widths[i], cells.get(i).length()));
        }
        return grid.stream().map(cells -> align(cells, widths)).toList();
    }

    @Override
    public Object json() {
        return rows.stream().map(this::object).toList();
    }

    private Map<String, @Nullable Object> object(List<@Nullable Object> row) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            object.put(columns.get(i), row.get(i));
        }
        return object;
    }

    private static String align(List<String> cells, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            line.append(cells.get(i))
                    .append(" ".repeat(widths[i] - cells.get(i).length()))
                    .append(GAP);
        }
        return line.toString().stripTrailing();
    }

    /** Never empty, so that tools which split on blanks find every column. */
    static String text(@Nullable Object cell) {
        String text = cell instanceof Collection<?> items
                ? items.stream().map(String::valueOf).collect(Collectors.joining(","))
                : Objects.toString(cell, "");
        return text.isEmpty() ? "-" : Printable.escape(text);
    }
}
