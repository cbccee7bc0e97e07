package dev.weir.pipeline.yaml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Applies {@code --set a.b.0.c=value} to a tree. An index one past the end of a list, or {@code -}, appends. */
public final class Overrides {
    private Overrides() {}

    public static Node apply(Node root, String assignment, Findings findings) {
        int equals = assignment.indexOf('=');
        if (equals <= 0) {
            findings.error(Place.of("--set"), "expected PATH=VALUE, as in pipeline.threads=4");
            return root;
        }
        String path = assignment.substring(0, equals);
        String origin = "--set " + path;
        return YamlReader.value(origin, assignment.substring(equals + 1), findings)
                .map(value -> with(root, List.of(path.split("\\.", -1)), value, Place.of(origin), findings))
                .orElse(root);
    }

    private static Node with(Node node, List<String> path, Node value, Place place, Findings findings) {
        if (path.isEmpty()) {
            return value;
        }
        String step = path.get(0);
        List<String> rest = path.subList(1, path.size());
        boolean isIndex = step.matches("-|\\d{1,9}");
        if (node instanceof Node.Sequence || (node.isBlank() && isIndex)) {
            List<Node> items = new ArrayList<>(node instanceof Node.Sequence list ? list.items() : List.of());
            int index = step.equals("-") || !isIndex ? items.size() : Integer.parseInt(step);
            if (!isIndex || index > items.size()) {
                findings.error(place, "'%s' is not an index of a list of %d".formatted(step, items.size()));
                return node;
            }
            if (index == items.size()) {
                items.add(new Node.Null(place));
            }
            items.set(index, with(items.get(index), rest, value, place, findings));
            return new Node.Sequence(node.place(), items);
        }
        if (node instanceof Node.Scalar && !node.isBlank()) {
            findings.error(place, "'%s' would be inside the single value at %s".formatted(step, node.place()));
            return node;
        }
        Map<String, Node.Entry> entries =
                new LinkedHashMap<>(node instanceof Node.Block block ? block.entries() : Map.of());
        Node.Entry old = entries.getOrDefault(step, new Node.Entry(place, new Node.Null(place)));
        entries.put(step, new Node.Entry(old.keyPlace(), with(old.value(), rest, value, place, findings)));
        return new Node.Block(node.place(), entries);
    }
}
