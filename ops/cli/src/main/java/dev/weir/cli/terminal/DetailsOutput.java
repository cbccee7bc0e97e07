package dev.weir.cli.terminal;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Facts about one subject, followed by tables. In JSON, one object. */
public final class DetailsOutput implements CommandOutput {
    private final Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    private final Map<String, TableOutput> tables = new LinkedHashMap<>();

    public DetailsOutput fact(String name, @Nullable Object value) {
        facts.put(name, value);
        return this;
    }

    public DetailsOutput table(String name, TableOutput table) {
        tables.put(name, table);
        return this;
    }

    @Override
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        facts.forEach((name, value) -> lines.add(name + ": " + TableOutput.text(value)));
        for (TableOutput table : tables.values()) {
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
