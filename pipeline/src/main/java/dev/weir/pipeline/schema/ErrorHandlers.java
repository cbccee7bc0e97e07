package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Findings;
import dev.weir.pipeline.yaml.Place;
import java.util.ArrayList;
import java.util.List;

/** The components of a config that deal with flagged messages. */
public final class ErrorHandlers {
    private final List<Place> catches = new ArrayList<>();
    private boolean any;

    /** Called for every component. */
    void note(Kind kind, Blueprint component) {
        boolean isProcessor = kind == Kind.PROCESSOR;
        if (isProcessor && component.name().equals("catch")) {
            catches.add(component.place());
        }
        any |= component.readsErrors() || component.name().matches(isProcessor ? "try|catch|retry" : "reject_errored");
    }

    /** Whether there is one that turns Bento's strategies off. */
    public boolean exist() {
        return any;
    }

    public void warnThatCatchIsSkipped(Findings findings) {
        catches.forEach(place ->
                findings.warn(place, "with error_handling.strict a failed message skips catch; use try_catch"));
    }
}
