package dev.weir.pipeline.schema;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MessageView;
import dev.weir.pipeline.yaml.YamlNode;
import dev.weir.pipeline.yaml.YamlValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The config of a component that a template declares. It is read as the values of the template's fields, from which a
 * mapping makes the config of another component.
 *
 * @param defaults by the names of the fields that have one
 * @param metricsMapping the source of a mapping for the metrics of what it makes, or empty
 */
public record TemplateShape(BlockShape block, Map<String, YamlNode> defaults, Mapping mapping, String metricsMapping)
        implements ValueShape<Map<String, Object>> {
    @Override
    public Optional<Map<String, Object>> read(YamlNode node, String path, ParseContext parsing) {
        return BlockShape.block(node, path, parsing)
                .flatMap(written -> {
                    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(written.entries());
                    defaults.forEach((name, value) -> entries.merge(
                            name,
                            new YamlNode.Entry(node.place(), value),
                            (own, fallback) -> own.value() instanceof YamlNode.Null ? fallback : own));
                    return block.read(new YamlNode.Block(written.place(), entries), path, parsing);
                })
                .map(values -> {
                    Map<String, Object> byName = new LinkedHashMap<>();
                    block.fields()
                            .forEach(field -> byName.put(
                                    field.name(),
                                    requireNonNull(values.byField().get(field))));
                    return byName;
                });
    }

    @Override
    public String name() {
        return block.name();
    }

    @Override
    public List<FieldShape> fields() {
        return block.fields();
    }

    /** The config that it stands for. Empty if there were errors, which have then been reported. */
    public Optional<YamlNode> expand(YamlNode node, String label, String path, ParseContext parsing) {
        return read(node, path, parsing).flatMap(values -> {
            try {
                MessageView fields = MessageView.of(Json.write(values), Map.of("label", label));
                return Optional.of(YamlValues.nodeOf(mapping.query(List.of(fields), 0), node.place()));
            } catch (BloblangException failure) {
                parsing.lint.error(
                        node.place(), "the template " + ParseContext.nameOf(path) + " failed: " + failure.getMessage());
                return Optional.empty();
            }
        });
    }

    /** As in Benthos, it has the component's label in the variable {@code label}. */
    public static Mapping compileMetricsMapping(String source, String label) {
        return Mapping.compile("let label = " + Json.toText(Json.write(label)) + "\n" + source);
    }
}
