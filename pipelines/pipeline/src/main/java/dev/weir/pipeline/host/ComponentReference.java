package dev.weir.pipeline.host;

import dev.weir.pipeline.assembly.ComponentDiscovery;
import dev.weir.pipeline.assembly.ConfigFields;
import dev.weir.pipeline.schema.ComponentCatalog;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.schema.FieldShape;
import dev.weir.pipeline.schema.ValueShape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The reference pages of the config format and of the components on the class path, as Markdown. */
public final class ComponentReference {
    private static final String NOTICE = "<!-- Generated from the declarations by ComponentPagesTest. -->\n\n";

    private ComponentReference() {}

    /** By file name. */
    public static Map<String, String> pages() {
        ComponentCatalog catalog = ComponentDiscovery.with(List.of());
        return Map.of(
                "config.md",
                NOTICE + "# Top-level fields\n\n"
                        + describe(ConfigFields.CONFIG.shape()).stripTrailing() + "\n",
                "inputs.md",
                page("Inputs", catalog.of(ComponentKind.INPUT).values()),
                "processors.md",
                page("Processors", catalog.of(ComponentKind.PROCESSOR).values()),
                "caches.md",
                page("Caches", catalog.of(ComponentKind.CACHE).values()),
                "rate-limits.md",
                page("Rate limits", catalog.of(ComponentKind.RATE_LIMIT).values()),
                "outputs.md",
                page("Outputs", catalog.of(ComponentKind.OUTPUT).values()));
    }

    private static String page(String title, Collection<ComponentSpec> declarations) {
        StringBuilder page = new StringBuilder(NOTICE + "# " + title + "\n\n");
        page.append(declarations.stream()
                .map(declaration -> "[`%1$s`](#%1$s)".formatted(declaration.name()))
                .collect(Collectors.joining(", ", "", "\n\n")));
        for (ComponentSpec declaration : declarations) {
            page.append("## %s\n\n%s\n\n%s"
                    .formatted(declaration.name(), declaration.doc().strip(), describe(declaration.shape())));
        }
        return page.toString().stripTrailing() + "\n";
    }

    private static String describe(ValueShape<?> shape) {
        StringBuilder text = new StringBuilder(shape.name().equals("block") ? "" : "Value: " + shape.name() + ".\n\n");
        Map<String, FieldShape> fields = new LinkedHashMap<>();
        flatten("", shape, fields);
        StringBuilder rows = new StringBuilder();
        List<String> unsupported = new ArrayList<>();
        List<String> ignored = new ArrayList<>();
        fields.forEach((name, field) -> {
            switch (field.use()) {
                case UNSUPPORTED -> unsupported.add("`" + name + "`");
                case IGNORED -> ignored.add("`" + name + "`");
                default -> rows.append(row(name, field));
            }
        });
        if (!rows.isEmpty()) {
            text.append("| Field | Type | Default | Meaning |\n|---|---|---|---|\n" + rows + "\n");
        }
        if (!unsupported.isEmpty()) {
            text.append("Unsupported: " + String.join(", ", unsupported) + ".\n\n");
        }
        if (!ignored.isEmpty()) {
            text.append("Ignored with a warning: " + String.join(", ", ignored) + ".\n\n");
        }
        return text.toString();
    }

    private static void flatten(String prefix, ValueShape<?> shape, Map<String, FieldShape> into) {
        for (FieldShape field : shape.fields()) {
            String name = prefix + field.name();
            into.put(name, field);
            flatten(name + (field.shape().name().startsWith("list") ? "[]." : "."), field.shape(), into);
        }
    }

    private static String row(String name, FieldShape field) {
        boolean plain = field.defaultText().isEmpty() || field.defaultText().equals("{}");
        String fallback =
                field.use() == FieldShape.Use.REQUIRED ? "required" : plain ? "" : "`" + field.defaultText() + "`";
        return Stream.of("`" + name + "`", field.shape().name(), fallback, field.doc())
                .map(cell -> cell.strip().replace("|", "\\|").replace("\n", " "))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
