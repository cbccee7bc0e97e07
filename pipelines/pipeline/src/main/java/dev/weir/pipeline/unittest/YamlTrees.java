package dev.weir.pipeline.unittest;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds, replaces and converts parts of a config's YAML. A target is a JSON pointer, or the label of a component. */
final class YamlTrees {
    private YamlTrees() {}

    static Optional<YamlNode> find(YamlNode root, String target) {
        if (target.startsWith("/")) {
            Optional<YamlNode> found = Optional.of(root);
            for (String step : target.substring(1).split("/", -1)) {
                found = found.map(
                        node -> childrenOf(node).get(step.replace("~1", "/").replace("~0", "~")));
            }
            return found;
        } else if (labelOf(root).equals(target)) {
            return Optional.of(root);
        }
        return childrenOf(root).values().stream()
                .flatMap(child -> find(child, target).stream())
                .findFirst();
    }

    /** The substitute takes over the label of what it replaces, unless it has its own. */
    @SuppressWarnings("ReferenceEquality") // Equal parts elsewhere in the config are other components.
    static YamlNode replace(YamlNode node, YamlNode old, YamlNode substitute) {
        if (node == old) {
            return labelOf(old).isEmpty() || !labelOf(substitute).isEmpty()
                    ? substitute
                    : with(substitute, "label", new YamlNode.Scalar(old.place(), labelOf(old)));
        } else if (node instanceof YamlNode.Sequence list) {
            return new YamlNode.Sequence(
                    list.place(),
                    list.items().stream()
                            .map(item -> replace(item, old, substitute))
                            .toList());
        }
        YamlNode result = node;
        for (Map.Entry<String, YamlNode> child : childrenOf(node).entrySet()) {
            result = with(result, child.getKey(), replace(child.getValue(), old, substitute));
        }
        return result;
    }

    static YamlNode appended(YamlNode list, YamlNode item) {
        return new YamlNode.Sequence(
                list.place(),
                Stream.concat(childrenOf(list).values().stream(), Stream.of(item))
                        .toList());
    }

    /** Anything but a block stays as it is. */
    static YamlNode with(YamlNode node, String name, YamlNode value) {
        if (!(node instanceof YamlNode.Block block)) {
            return node;
        }
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(block.entries());
        entries.compute(name, (unused, old) -> new YamlNode.Entry(old == null ? value.place() : old.keyPlace(), value));
        return new YamlNode.Block(block.place(), entries);
    }

    static YamlNode blockOf(String name, YamlNode value) {
        return with(YamlNode.Block.empty(value.place()), name, value);
    }

    static String labelOf(YamlNode node) {
        return childrenOf(node).get("label") instanceof YamlNode.Scalar label ? label.text() : "";
    }

    static Map<String, YamlNode> childrenOf(YamlNode node) {
        Map<String, YamlNode> children = new LinkedHashMap<>();
        if (node instanceof YamlNode.Block block) {
            block.entries().forEach((name, entry) -> children.put(name, entry.value()));
        } else if (node instanceof YamlNode.Sequence list) {
            list.items().forEach(item -> children.put(Integer.toString(children.size()), item));
        }
        return children;
    }
}
