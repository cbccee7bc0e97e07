package dev.weir.pipeline.schema;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.yaml.Node;
import dev.weir.pipeline.yaml.Place;
import dev.weir.settings.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A block that names one component, beside which may stand a label and, for inputs and outputs, processors. */
public record ComponentShape(Kind kind) implements Shape<Blueprint> {
    @Override
    public Optional<Blueprint> read(Node node, String path, Reading reading) {
        if (!(node instanceof Node.Block block)) {
            reading.mismatch(node, path, "a block that names one " + kind.word());
            return Optional.empty();
        }
        int errorsBefore = reading.findings.errorCount();
        Map<String, Node.Entry> entries = new LinkedHashMap<>(block.entries());
        String label = label(entries.remove("label"), block, path, reading);
        Node.Entry beside = kind == Kind.INPUT || kind == Kind.OUTPUT ? entries.remove("processors") : null;
        List<Blueprint> processors = beside == null
                ? List.of()
                : new ListShape<>(new ComponentShape(Kind.PROCESSOR))
                        .read(beside.value(), path + ".processors", reading)
                        .orElse(List.of());
        // Old configs name the component twice, or in this field alone.
        Node.Entry type = entries.get("type");
        if (type != null && type.value() instanceof Node.Scalar name) {
            entries.remove("type");
            entries.putIfAbsent(name.text(), new Node.Entry(name.place(), new Node.Null(name.place())));
        }
        boolean parentReadsErrors = reading.readsErrors;
        reading.readsErrors = false;
        Optional<Blueprint> blueprint = choose(entries, block.place(), reading).flatMap(declaration -> {
            Node.Entry entry = requireNonNull(entries.get(declaration.name()));
            return declaration
                    .shape()
                    .read(entry.value(), path + "." + declaration.name(), reading)
                    .map(plan -> new Blueprint(
                            declaration.name(), label, path, entry.keyPlace(), plan, processors, reading.readsErrors));
        });
        reading.readsErrors = parentReadsErrors;
        blueprint.ifPresent(component -> reading.errorHandlers().note(kind, component));
        return blueprint.filter(unused -> reading.findings.errorCount() == errorsBefore);
    }

    @Override
    public String name() {
        return kind.word();
    }

    private String label(Node.@Nullable Entry entry, Node.Block block, String path, Reading reading) {
        String label = entry == null
                ? ""
                : TextShape.named("label")
                        .read(entry.value(), path + ".label", reading)
                        .orElse("");
        reading.labels.enter(kind, label, path, entry == null ? block.place() : entry.keyPlace(), reading.findings);
        return label;
    }

    private Optional<Declaration> choose(Map<String, Node.Entry> entries, Place place, Reading reading) {
        Map<String, Declaration> known = reading.catalog.of(kind);
        Optional<Declaration> chosen =
                entries.keySet().stream().filter(known::containsKey).findFirst().map(known::get);
        if (entries.isEmpty()) {
            reading.findings.error(place, "this block names no " + kind.word());
        }
        entries.forEach((name, entry) -> {
            if (chosen.isEmpty()) {
                reading.findings.error(entry.keyPlace(), unknown(name, known.keySet()));
            } else if (!name.equals(chosen.get().name())) {
                reading.findings.error(entry.keyPlace(), stray(name, chosen.get(), known.keySet()));
            }
        });
        return chosen;
    }

    private String unknown(String name, Set<String> known) {
        return Catalog.benthosHas(kind, name)
                ? "the Benthos %s '%s' is unsupported in Weir".formatted(kind.word(), name)
                : "unknown %s '%s'%s".formatted(kind.word(), name, Spelling.suggestion(name, known));
    }

    private String stray(String name, Declaration chosen, Set<String> known) {
        if (chosen.shape().fields().stream().anyMatch(field -> field.name().equals(name))) {
            return "%s belongs inside %s; indent it further".formatted(name, chosen.name());
        }
        if (known.contains(name) || Catalog.benthosHas(kind, name)) {
            return "a block names one %s, but this has both %s and %s".formatted(kind.word(), chosen.name(), name);
        }
        return "unknown field '%s' beside %s%s"
                .formatted(name, chosen.name(), Spelling.suggestion(name, List.of("label", "processors")));
    }
}
