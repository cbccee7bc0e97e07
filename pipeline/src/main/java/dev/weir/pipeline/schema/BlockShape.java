package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import dev.weir.pipeline.yaml.YamlReader;
import dev.weir.settings.Spelling;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A block of declared fields. */
public record BlockShape(List<FieldShape> fields) implements Shape<BlockShape.Values> {
    /** {@code written} is the names of the fields that the user gave a value */
    public record Values(Map<FieldShape, Object> byField, Set<String> written) {}

    public BlockShape {
        if (fields.stream().map(FieldShape::name).distinct().count() != fields.size()) {
            throw new IllegalArgumentException("A field is declared twice: "
                    + fields.stream().map(FieldShape::name).toList());
        }
    }

    static Optional<Node.Block> block(Node node, String path, Reading reading) {
        if (node instanceof Node.Block block) {
            return Optional.of(block);
        }
        if (node.isBlank()) {
            return Optional.of(Node.Block.empty(node.place()));
        }
        reading.mismatch(node, path, "a block of 'name: value' lines");
        return Optional.empty();
    }

    @Override
    public Optional<Values> read(Node node, String path, Reading reading) {
        int errorsBefore = reading.findings.errorCount();
        return block(node, path, reading)
                .map(block -> readFields(block, path, reading))
                .filter(values -> reading.findings.errorCount() == errorsBefore);
    }

    @Override
    public String name() {
        return "block";
    }

    private Values readFields(Node.Block block, String path, Reading reading) {
        Set<String> misspelt = reportUnknown(block, path, reading);
        Values values = new Values(new IdentityHashMap<>(), new HashSet<>());
        for (FieldShape field : fields) {
            Node.Entry entry = block.entries().get(field.name());
            if (entry != null && !isAbsent(field, entry.value())) {
                values.written().add(field.name());
                readWritten(field, entry, path, reading)
                        .ifPresent(value -> values.byField().put(field, value));
            } else if (field.use() == FieldShape.Use.DEFAULTED) {
                YamlReader.value("the default of " + field.name(), field.defaultText(), reading.findings)
                        .flatMap(node -> field.shape().read(node, path + "." + field.name(), reading))
                        .ifPresent(value -> values.byField().put(field, value));
            } else if (field.use() == FieldShape.Use.REQUIRED && !misspelt.contains(field.name())) {
                reading.findings.error(block.place(), Reading.nameOf(path) + " needs the field " + field.name());
            }
        }
        return values;
    }

    private static boolean isAbsent(FieldShape field, Node value) {
        return field.use() == FieldShape.Use.OPTIONAL ? value.isBlank() : value instanceof Node.Null;
    }

    private static Optional<?> readWritten(FieldShape field, Node.Entry entry, String path, Reading reading) {
        boolean unsupported = field.use() == FieldShape.Use.UNSUPPORTED;
        if (!unsupported && field.use() != FieldShape.Use.IGNORED) {
            return field.shape().read(entry.value(), path + "." + field.name(), reading);
        }
        if (!field.isSwitchedOff(entry.value())) {
            String advice = field.doc().isEmpty() ? "" : ". " + field.doc();
            if (unsupported) {
                reading.findings.error(entry.keyPlace(), field.name() + " is unsupported in Weir" + advice);
            } else {
                reading.findings.warn(
                        entry.keyPlace(), field.name() + " has no equivalent in Weir and is ignored" + advice);
            }
        }
        return Optional.empty();
    }

    /** Returns the fields that were probably meant, so that one typo is not also reported as a missing field. */
    private Set<String> reportUnknown(Node.Block block, String path, Reading reading) {
        List<String> names = fields.stream().map(FieldShape::name).toList();
        Set<String> meant = new HashSet<>();
        block.entries().forEach((name, entry) -> {
            if (!names.contains(name)) {
                Spelling.closest(name, names).ifPresent(meant::add);
                reading.findings.error(
                        entry.keyPlace(),
                        "unknown field '%s' in %s%s"
                                .formatted(name, Reading.nameOf(path), Spelling.suggestion(name, names)));
            }
        });
        return meant;
    }
}
