package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.LintProblems;
import java.util.ArrayList;
import java.util.List;

/** The components of a config that deal with flagged messages. */
public final class ErrorHandlers {
    private final List<ConfigLocation> catches = new ArrayList<>();
    private boolean any;

    /** Called for every component. */
    void inspect(ComponentKind kind, ComponentConfig component) {
        boolean isProcessor = kind == ComponentKind.PROCESSOR;
        if (isProcessor && component.name().equals("catch")) {
            catches.add(component.place());
        }
        any |= component.readsErrors() || component.name().matches(isProcessor ? "try|catch|retry" : "reject_errored");
    }

    /** Whether there is one that turns Bento's strategies off. */
    public boolean anyFound() {
        return any;
    }

    public void warnThatCatchIsSkipped(LintProblems lint) {
        catches.forEach(
                place -> lint.warn(place, "with error_handling.strict a failed message skips catch; use try_catch"));
    }
}
