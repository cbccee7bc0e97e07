package dev.weir.settings;

/** A catalog as a Markdown table, for a reference page. */
public final class ReferenceTable {
    private ReferenceTable() {}

    public static String of(SettingCatalog catalog) {
        StringBuilder table = new StringBuilder("| Setting | Default | Values | Meaning |\n|---|---|---|---|\n");
        for (Setting<?> setting : catalog.settings()) {
            String defaultText = setting.defaultText();
            table.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            setting.name(),
                            defaultText.isEmpty() ? "none" : "`" + cell(defaultText) + "`",
                            cell(setting.type().expectation()),
                            cell(setting.doc())));
        }
        return table.toString();
    }

    private static String cell(String text) {
        return text.strip().replace("|", "\\|").replace('\n', ' ');
    }
}
