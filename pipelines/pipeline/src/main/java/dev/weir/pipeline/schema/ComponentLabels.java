package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.LintProblems;
import dev.weir.settings.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The labels of a config's components, and the references to them. */
final class ComponentLabels {
    private record Labelled(ComponentKind kind, String path, ConfigLocation place) {
        boolean isResource() {
            return path.matches("root\\." + kind.resourcesField() + "\\.\\d+");
        }
    }

    /** {@code from} is the label of the resource that contains the reference, if one does */
    private record Use(
            ComponentKind kind,
            String label,
            ConfigLocation place,
            @Nullable String from) {}

    private final Map<String, Labelled> byLabel = new HashMap<>();
    private final List<Use> uses = new ArrayList<>();
    private @Nullable String currentResource;

    /** Called for every component, before those inside it. */
    void declare(ComponentKind kind, String label, String path, ConfigLocation place, LintProblems lint) {
        Labelled labelled = new Labelled(kind, path, place);
        if (labelled.isResource()) {
            currentResource = label;
            if (label.isEmpty()) {
                lint.error(place, "a resource needs a label");
            }
        }
        Labelled earlier = label.isEmpty() ? null : byLabel.putIfAbsent(label, labelled);
        if (earlier != null) {
            lint.error(place, "the label '%s' is already used at %s".formatted(label, earlier.place()));
        }
    }

    void addReference(ComponentKind kind, String label, String path, ConfigLocation place) {
        uses.add(new Use(kind, label, place, path.matches("root\\.[a-z_]+_resources\\..*") ? currentResource : null));
    }

    void checkReferences(LintProblems lint) {
        for (Use use : uses) {
            List<String> known = byLabel.entrySet().stream()
                    .filter(entry -> entry.getValue().kind() == use.kind()
                            && entry.getValue().isResource())
                    .map(Map.Entry::getKey)
                    .toList();
            if (!known.contains(use.label())) {
                lint.error(
                        use.place(),
                        "%s has nothing labelled '%s'%s"
                                .formatted(
                                        use.kind().resourcesField(),
                                        use.label(),
                                        Spelling.suggestion(use.label(), known)));
            } else if (use.from() != null && leadsTo(use.label(), use.from(), new HashSet<>())) {
                lint.error(use.place(), "the resource '%s' ends up using itself".formatted(use.from()));
            }
        }
    }

    private boolean leadsTo(String label, String target, Set<String> visited) {
        return label.equals(target)
                || (visited.add(label)
                        && uses.stream()
                                .anyMatch(use -> label.equals(use.from()) && leadsTo(use.label(), target, visited)));
    }
}
