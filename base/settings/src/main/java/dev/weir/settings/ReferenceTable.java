package dev.weir.settings;

import java.util.List;
import java.util.function.Function;

/** A catalog as a Markdown table, for a reference page. */
public final class ReferenceTable {
    private ReferenceTable() {}

    public static String of(SettingCatalog catalog) {
        return of(catalog, List.of());
    }

    /** With further columns before the meaning. */
    public static String of(SettingCatalog catalog, List<Column> more) {
        StringBuilder table = new StringBuilder("| Setting | Default | Values |");
        more.forEach(column -> table.append(" ").append(column.title()).append(" |"));
        table.append(" Meaning |\n|").append("---|".repeat(4 + more.size())).append('\n');
        for (Setting<?> setting : catalog.settings()) {
            String defaultText = setting.defaultText();
            table.append("| `%s` | %s | %s |"
                    .formatted(
                            setting.name(),
                            defaultText.isEmpty() ? "none" : "`" + cell(defaultText) + "`",
                            cell(setting.type().expectation())));
            more.forEach(column -> table.append(" ")
                    .append(cell(column.cells().apply(setting)))
                    .append(" |"));
            table.append(" ").append(cell(setting.doc())).append(" |\n");
        }
        return table.toString();
    }

    private static String cell(String text) {
        return text.strip().replace("|", "\\|").replace('\n', ' ');
    }

    public record Column(String title, Function<Setting<?>, String> cells) {}
}
