package dev.weir.pipeline.yaml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Applies {@code --set a.b.0.c=value} to a tree. An index one past the end of a list, or {@code -}, appends. */
public final class SetOverrides {
    private SetOverrides() {}

    public static YamlNode apply(YamlNode root, String assignment, LintProblems lint) {
        int equals = assignment.indexOf('=');
        if (equals <= 0) {
            lint.error(ConfigLocation.of("--set"), "expected PATH=VALUE, as in pipeline.threads=4");
            return root;
        }
        String path = assignment.substring(0, equals);
        String origin = "--set " + path;
        return ConfigYamlReader.value(origin, assignment.substring(equals + 1), lint)
                .map(value -> with(root, List.of(path.split("\\.", -1)), value, ConfigLocation.of(origin), lint))
                .orElse(root);
    }

    private static YamlNode with(
            YamlNode node, List<String> path, YamlNode value, ConfigLocation place, LintProblems lint) {
        if (path.isEmpty()) {
            return value;
        }
        String step = path.get(0);
        List<String> rest = path.subList(1, path.size());
        boolean isIndex = step.matches("-|\\d{1,9}");
        if (node instanceof YamlNode.Sequence || (node.isBlank() && isIndex)) {
            List<YamlNode> items = new ArrayList<>(node instanceof YamlNode.Sequence list ? list.items() : List.of());
            int index = step.equals("-") || !isIndex ? items.size() : Integer.parseInt(step);
            if (!isIndex || index > items.size()) {
                lint.error(place, "'%s' is not an index of a list of %d".formatted(step, items.size()));
                return node;
            }
            if (index == items.size()) {
                items.add(new YamlNode.Null(place));
            }
            items.set(index, with(items.get(index), rest, value, place, lint));
            return new YamlNode.Sequence(node.place(), items);
        }
        if (node instanceof YamlNode.Scalar && !node.isBlank()) {
            lint.error(place, "'%s' would be inside the single value at %s".formatted(step, node.place()));
            return node;
        }
        Map<String, YamlNode.Entry> entries =
                new LinkedHashMap<>(node instanceof YamlNode.Block block ? block.entries() : Map.of());
        YamlNode.Entry old = entries.getOrDefault(step, new YamlNode.Entry(place, new YamlNode.Null(place)));
        entries.put(step, new YamlNode.Entry(old.keyPlace(), with(old.value(), rest, value, place, lint)));
        return new YamlNode.Block(node.place(), entries);
    }
}
