package dev.weir.pipeline.unittest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.yaml.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, replaces and converts parts of a config's YAML. A target is a JSON pointer, or the label of a component. */
final class Trees {
    private Trees() {}

    static Optional<Node> find(Node root, String target) {
        if (target.startsWith("/")) {
            Optional<Node> found = Optional.of(root);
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
    static Node replace(Node node, Node old, Node substitute) {
        if (node == old) {
            return labelOf(old).isEmpty() || !labelOf(substitute).isEmpty()
                    ? substitute
                    : with(substitute, "label", new Node.Scalar(old.place(), labelOf(old)));
        } else if (node instanceof Node.Sequence list) {
            return new Node.Sequence(
                    list.place(),
                    list.items().stream()
                            .map(item -> replace(item, old, substitute))
                            .toList());
        }
        Node result = node;
        for (Map.Entry<String, Node> child : childrenOf(node).entrySet()) {
            result = with(result, child.getKey(), replace(child.getValue(), old, substitute));
        }
        return result;
    }

    static Node appended(Node list, Node item) {
        return new Node.Sequence(
                list.place(),
                Stream.concat(childrenOf(list).values().stream(), Stream.of(item))
                        .toList());
    }

    /** Anything but a block stays as it is. */
    static Node with(Node node, String name, Node value) {
        if (!(node instanceof Node.Block block)) {
            return node;
        }
        Map<String, Node.Entry> entries = new LinkedHashMap<>(block.entries());
        entries.compute(name, (unused, old) -> new Node.Entry(old == null ? value.place() : old.keyPlace(), value));
        return new Node.Block(block.place(), entries);
    }

    static Node blockOf(String name, Node value) {
        return with(Node.Block.empty(value.place()), name, value);
    }

    static String labelOf(Node node) {
        return childrenOf(node).get("label") instanceof Node.Scalar label ? label.text() : "";
    }

    /** As one of Bloblang's values. Numbers and booleans are those that JSON would read. */
    static @Nullable Object valueOf(Node node) {
        if (node instanceof Node.Scalar scalar) {
            boolean typed =
                    !scalar.quoted() && scalar.text().matches("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
            return typed ? Json.parse(scalar.text().getBytes(UTF_8)) : scalar.text();
        } else if (node instanceof Node.Sequence list) {
            return list.items().stream().map(Trees::valueOf).toList();
        } else if (node instanceof Node.Block) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            childrenOf(node).forEach((name, child) -> object.put(name, valueOf(child)));
            return object;
        }
        return null;
    }

    static Map<String, Node> childrenOf(Node node) {
        Map<String, Node> children = new LinkedHashMap<>();
        if (node instanceof Node.Block block) {
            block.entries().forEach((name, entry) -> children.put(name, entry.value()));
        } else if (node instanceof Node.Sequence list) {
            list.items().forEach(item -> children.put(Integer.toString(children.size()), item));
        }
        return children;
    }
}
