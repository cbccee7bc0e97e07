package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.ConfigYamlReader;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.settings.Spelling;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A block of declared fields. */
public record BlockShape(List<FieldShape> fields) implements ValueShape<BlockShape.Values> {
    /** {@code written} is the names of the fields that the user gave a value */
    public record Values(Map<FieldShape, Object> byField, Set<String> written) {}

    public BlockShape {
        if (fields.stream().map(FieldShape::name).distinct().count() != fields.size()) {
            throw new IllegalArgumentException("A field is declared twice: "
                    + fields.stream().map(FieldShape::name).toList());
        }
    }

    static Optional<YamlNode.Block> block(YamlNode node, String path, ParseContext parsing) {
        if (node instanceof YamlNode.Block block) {
            return Optional.of(block);
        }
        if (node.isBlank()) {
            return Optional.of(YamlNode.Block.empty(node.place()));
        }
        parsing.mismatch(node, path, "a block of 'name: value' lines");
        return Optional.empty();
    }

    @Override
    public Optional<Values> read(YamlNode node, String path, ParseContext parsing) {
        int errorsBefore = parsing.lint.errorCount();
        return block(node, path, parsing)
                .map(block -> readFields(block, path, parsing))
                .filter(values -> parsing.lint.errorCount() == errorsBefore);
    }

    @Override
    public String name() {
        return "block";
    }

    private Values readFields(YamlNode.Block block, String path, ParseContext parsing) {
        Set<String> misspelt = reportUnknown(block, path, parsing);
        Values values = new Values(new IdentityHashMap<>(), new HashSet<>());
        for (FieldShape field : fields) {
            YamlNode.Entry entry = block.entries().get(field.name());
            if (entry != null && !isAbsent(field, entry.value())) {
                values.written().add(field.name());
                readWritten(field, entry, path, parsing)
                        .ifPresent(value -> values.byField().put(field, value));
            } else if (field.use() == FieldShape.Use.DEFAULTED) {
                ConfigYamlReader.value("the default of " + field.name(), field.defaultText(), parsing.lint)
                        .flatMap(node -> field.shape().read(node, path + "." + field.name(), parsing))
                        .ifPresent(value -> values.byField().put(field, value));
            } else if (field.use() == FieldShape.Use.REQUIRED && !misspelt.contains(field.name())) {
                parsing.lint.error(block.place(), ParseContext.nameOf(path) + " needs the field " + field.name());
            }
        }
        return values;
    }

    private static boolean isAbsent(FieldShape field, YamlNode value) {
        return field.use() == FieldShape.Use.OPTIONAL ? value.isBlank() : value instanceof YamlNode.Null;
    }

    private static Optional<?> readWritten(FieldShape field, YamlNode.Entry entry, String path, ParseContext parsing) {
        boolean unsupported = field.use() == FieldShape.Use.UNSUPPORTED;
        if (!unsupported && field.use() != FieldShape.Use.IGNORED) {
            return field.shape().read(entry.value(), path + "." + field.name(), parsing);
        }
        if (!field.isSwitchedOff(entry.value())) {
            String advice = field.doc().isEmpty() ? "" : ". " + field.doc();
            if (unsupported) {
                parsing.lint.error(entry.keyPlace(), field.name() + " is unsupported in Weir" + advice);
            } else {
                parsing.lint.warn(
                        entry.keyPlace(), field.name() + " has no equivalent in Weir and is ignored" + advice);
            }
        }
        return Optional.empty();
    }

    /** Returns the fields that were probably meant, so that one typo is not also reported as a missing field. */
    private Set<String> reportUnknown(YamlNode.Block block, String path, ParseContext parsing) {
        List<String> names = fields.stream().map(FieldShape::name).toList();
        Set<String> meant = new HashSet<>();
        block.entries().forEach((name, entry) -> {
            if (!names.contains(name)) {
                Spelling.closest(name, names).ifPresent(meant::add);
                parsing.lint.error(
                        entry.keyPlace(),
                        "unknown field '%s' in %s%s"
                                .formatted(name, ParseContext.nameOf(path), Spelling.suggestion(name, names)));
            }
        });
        return meant;
    }
}
