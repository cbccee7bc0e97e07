package dev.weir.bloblang.runtime;

import org.jspecify.annotations.Nullable;

/** The body of a mapping or named map, which evaluates to its root. */
public record MappingBody(Statement body, int slots) implements Expr {
    @Override
    public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
        body.run(frame, self);
        return frame.result();
    }

    public @Nullable Object apply(EvaluationFrame caller, @Nullable Object subject) {
        return eval(caller.enter(slots), subject);
    }
}
