package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Set;

/** One field of a block. */
public record FieldShape(String name, ValueShape<?> shape, Use use, String defaultText, String doc) {
    public enum Use {
        REQUIRED,
        DEFAULTED,
        OPTIONAL,
        /** Would change results, so setting it is an error. */
        UNSUPPORTED,
        /** Cannot change results, so setting it is a warning. */
        IGNORED
    }

    /** A field that is known by name and never read. */
    public static FieldShape unread(String name, Use use, String defaultText, String doc) {
        return new FieldShape(name, TextShape.named("any"), use, defaultText, doc);
    }

    /** Whether the value asks for nothing, as in a config that spells out every default. */
    boolean isSwitchedOff(YamlNode node) {
        if (defaultText.isEmpty() || node.isBlank()) {
            return asksForNothing(node);
        }
        if (node instanceof YamlNode.Sequence list && list.items().size() == 1) {
            return isSwitchedOff(list.items().get(0));
        }
        if (node instanceof YamlNode.Block block) {
            return block.entries().keySet().equals(Set.of(defaultText));
        }
        return node instanceof YamlNode.Scalar scalar && scalar.text().equals(defaultText);
    }

    private static boolean asksForNothing(YamlNode node) {
        if (node instanceof YamlNode.Block block) {
            YamlNode.Entry enabled = block.entries().get("enabled");
            return enabled != null
                    ? asksForNothing(enabled.value())
                    : block.entries().values().stream().allMatch(entry -> asksForNothing(entry.value()));
        }
        if (node instanceof YamlNode.Scalar scalar) {
            return scalar.text().matches("|false|0|0s|none");
        }
        return !(node instanceof YamlNode.Sequence sequence) || sequence.items().isEmpty();
    }
}
