package dev.weir.cli.terminal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Facts about one subject, followed by tables. In JSON, one object. */
public final class Report implements Printout {
    private final Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    private final Map<String, Table> tables = new LinkedHashMap<>();

    public Report fact(String name, @Nullable Object value) {
        facts.put(name, value);
        return this;
    }

    public Report table(String name, Table table) {
        tables.put(name, table);
        return this;
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        facts.forEach((name, value) -> lines.add(name + ": " + Table.text(value)));
        for (Table table : tables.values()) {
            if (!table.isEmpty()) {
                lines.add("");
                lines.addAll(table.lines());
            }
        }
        return lines;
    }

    @Override
    public Object json() {
        Map<String, @Nullable Object> object = new LinkedHashMap<>(facts);
        tables.forEach((name, table) -> object.put(name, table.json()));
        return object;
    }
}
