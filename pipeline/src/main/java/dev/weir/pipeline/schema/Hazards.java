package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Node;
import dev.weir.pipeline.yaml.Place;
import java.util.ArrayList;
import java.util.List;

/** Warns of components that are each sound, and lose records together. */
final class Hazards {
    private final List<Place> dedupes = new ArrayList<>();
    private boolean writesExactlyOnce;

    /** Called for every component. */
    void note(Declaration component, Node.Entry config) {
        if (component.kind() == Kind.PROCESSOR && component.name().equals("dedupe")) {
            dedupes.add(config.keyPlace());
        } else if (component.kind() == Kind.OUTPUT && config.value() instanceof Node.Block block) {
            Node.Entry field = block.entries().get("exactly_once");
            writesExactlyOnce |=
                    field != null && field.value() instanceof Node.Scalar flag && Scalars.isTrue(flag.text());
        }
    }

    void report(Findings findings) {
        if (writesExactlyOnce) {
            dedupes.forEach(place -> findings.warn(
                    place,
                    "dedupe can lose records under exactly_once: an aborted transaction's records are read again, and"
                            + " their keys are still in the cache"));
        }
    }
}
