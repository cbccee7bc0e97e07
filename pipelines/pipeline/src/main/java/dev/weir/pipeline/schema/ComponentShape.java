package dev.weir.pipeline.schema;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.metrics.MetricsMapping;
import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import dev.weir.settings.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A block that names one component, beside which may stand a label and, for inputs and outputs, processors. */
public record ComponentShape(ComponentKind kind) implements ValueShape<ComponentConfig> {
    private static final int DEEPEST_TEMPLATE = 20;
    private static final int MOST_EXPANSIONS = 10_000;

    @Override
    public Optional<ComponentConfig> read(YamlNode node, String path, ParseContext parsing) {
        if (!(node instanceof YamlNode.Block block)) {
            parsing.mismatch(node, path, "a block that names one " + kind.word());
            return Optional.empty();
        }
        int errorsBefore = parsing.lint.errorCount();
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(block.entries());
        String label = label(entries.remove("label"), block, path, parsing);
        YamlNode.Entry beside =
                kind == ComponentKind.INPUT || kind == ComponentKind.OUTPUT ? entries.remove("processors") : null;
        List<ComponentConfig> processors = beside == null
                ? List.of()
                : new ListShape<>(new ComponentShape(ComponentKind.PROCESSOR))
                        .read(beside.value(), path + ".processors", parsing)
                        .orElse(List.of());
        // Old configs name the component twice, or in this field alone.
        YamlNode.Entry type = entries.get("type");
        if (type != null && type.value() instanceof YamlNode.Scalar name) {
            entries.remove("type");
            entries.putIfAbsent(name.text(), new YamlNode.Entry(name.place(), new YamlNode.Null(name.place())));
        }
        boolean parentReadsErrors = parsing.readsErrors;
        boolean parentReadsBatch = parsing.readsBatch;
        parsing.readsErrors = false;
        parsing.readsBatch = false;
        Optional<ComponentConfig> parsed = choose(entries, block.place(), parsing)
                .flatMap(declaration -> {
                    YamlNode.Entry entry = requireNonNull(entries.get(declaration.name()));
                    if (declaration.shape() instanceof TemplateShape template) {
                        return expanded(template, entry, declaration.name(), label, path, processors, parsing);
                    }
                    return declaration
                            .shape()
                            .read(
                                    SharedConnection.fillIn(declaration.name(), entry.value(), parsing),
                                    path + "." + declaration.name(),
                                    parsing)
                            .map(plan -> new ComponentConfig(
                                    declaration.name(),
                                    label,
                                    path,
                                    entry.keyPlace(),
                                    plan,
                                    processors,
                                    parsing.readsErrors,
                                    parsing.readsBatch));
                });
        parsing.readsErrors = parentReadsErrors;
        parsing.readsBatch = parentReadsBatch;
        parsed.ifPresent(component -> parsing.errorHandlers().inspect(kind, component));
        return parsed.filter(unused -> parsing.lint.errorCount() == errorsBefore);
    }

    @Override
    public String name() {
        return kind.word();
    }

    private Optional<ComponentConfig> expanded(
            TemplateShape template,
            YamlNode.Entry entry,
            String name,
            String label,
            String path,
            List<ComponentConfig> beside,
            ParseContext parsing) {
        if (++parsing.expansions > MOST_EXPANSIONS || parsing.templateDepth == DEEPEST_TEMPLATE) {
            parsing.lint.error(entry.keyPlace(), "the template " + name + " expands without end");
            return Optional.empty();
        }
        if (!template.metricsMapping().isBlank()) {
            parsing.metricsMappings()
                    .add(
                            0,
                            new MetricsMapping(
                                    path, TemplateShape.compileMetricsMapping(template.metricsMapping(), label)));
        }
        parsing.templateDepth++;
        Optional<ComponentConfig> made = template.expand(entry.value(), label, path + "." + name, parsing)
                .flatMap(node -> read(withoutLabel(node, label), path + "." + name, parsing));
        parsing.templateDepth--;
        // The processors beside a template are the outer ones: after an input's own, and before an output's.
        return made.map(inner -> new ComponentConfig(
                inner.name(),
                label.isEmpty() ? inner.label() : label,
                path,
                inner.place(),
                inner.plan(),
                (kind == ComponentKind.OUTPUT
                                ? Stream.of(beside, inner.processors())
                                : Stream.of(inner.processors(), beside))
                        .flatMap(List::stream)
                        .toList(),
                inner.readsErrors(),
                inner.readsBatch()));
    }

    /** A template may hand its own label on, which is then no second use of it. */
    private static YamlNode withoutLabel(YamlNode node, String label) {
        if (!(node instanceof YamlNode.Block block)) {
            return node;
        }
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(block.entries());
        entries.computeIfPresent("label", (name, own) -> label.equals(YamlValues.valueOf(own.value())) ? null : own);
        return new YamlNode.Block(block.place(), entries);
    }

    private String label(YamlNode.@Nullable Entry entry, YamlNode.Block block, String path, ParseContext parsing) {
        String label = entry == null
                ? ""
                : TextShape.named("label")
                        .read(entry.value(), path + ".label", parsing)
                        .orElse("");
        parsing.labels.declare(kind, label, path, entry == null ? block.place() : entry.keyPlace(), parsing.lint);
        return label;
    }

    private Optional<ComponentSpec> choose(
            Map<String, YamlNode.Entry> entries, ConfigLocation place, ParseContext parsing) {

        Optional<ComponentSpec> chosen = entries.keySet().stream()
                .flatMap(name -> parsing.catalog.find(kind, name).stream())
                .findFirst();
        if (entries.isEmpty()) {
            parsing.lint.error(place, "this block names no " + kind.word());
        }
        entries.forEach((name, entry) -> {
            if (chosen.isEmpty()) {
                parsing.lint.error(
                        entry.keyPlace(), unknown(name, parsing.catalog.of(kind).keySet()));
            } else if (!name.equals(chosen.get().name())) {
                parsing.lint.error(
                        entry.keyPlace(),
                        stray(name, chosen.get(), parsing.catalog.of(kind).keySet()));
            }
        });
        return chosen;
    }

    private String unknown(String name, Set<String> known) {
        return ComponentCatalog.benthosHas(kind, name)
                ? "the Benthos %s '%s' is unsupported in Weir%s"
                        .formatted(kind.word(), name, ComponentCatalog.adviceFor(kind, name))
                : "unknown %s '%s'%s".formatted(kind.word(), name, Spelling.suggestion(name, known));
    }

    private String stray(String name, ComponentSpec chosen, Set<String> known) {
        if (chosen.shape().fields().stream().anyMatch(field -> field.name().equals(name))) {
            return "%s belongs inside %s; indent it further".formatted(name, chosen.name());
        }
        if (known.contains(name) || ComponentCatalog.benthosHas(kind, name)) {
            return "a block names one %s, but this has both %s and %s".formatted(kind.word(), chosen.name(), name);
        }
        return "unknown field '%s' beside %s%s"
                .formatted(name, chosen.name(), Spelling.suggestion(name, List.of("label", "processors")));
    }
}
