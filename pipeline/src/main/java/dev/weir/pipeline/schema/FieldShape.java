package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.Set;

/** One field of a block. */
public record FieldShape(String name, Shape<?> shape, Use use, String defaultText, String doc) {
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
    boolean isSwitchedOff(Node node) {
        if (defaultText.isEmpty() || node.isBlank()) {
            return asksForNothing(node);
        }
        if (node instanceof Node.Sequence list && list.items().size() == 1) {
            return isSwitchedOff(list.items().get(0));
        }
        if (node instanceof Node.Block block) {
            return block.entries().keySet().equals(Set.of(defaultText));
        }
        return node instanceof Node.Scalar scalar && scalar.text().equals(defaultText);
    }

    private static boolean asksForNothing(Node node) {
        if (node instanceof Node.Block block) {
            Node.Entry enabled = block.entries().get("enabled");
            return enabled != null
                    ? asksForNothing(enabled.value())
                    : block.entries().values().stream().allMatch(entry -> asksForNothing(entry.value()));
        }
        if (node instanceof Node.Scalar scalar) {
            return scalar.text().matches("|false|0|0s|none");
        }
        return !(node instanceof Node.Sequence sequence) || sequence.items().isEmpty();
    }
}
