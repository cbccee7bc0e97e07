package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.FieldPath;
import org.jspecify.annotations.Nullable;

/** A compiled query. */
@FunctionalInterface
public interface Expr {
    /** Evaluates the query, with {@code self} as what {@code this} refers to, to be read through {@link EvaluationFrame#resolve} */
    @Nullable
    Object eval(EvaluationFrame frame, @Nullable Object self);

    /** Runs on a subject, such as an element of an array, which becomes {@code this} unless the query names it. */
    default @Nullable Object evalOn(EvaluationFrame frame, @Nullable Object self, @Nullable Object subject) {
        return eval(frame, subject);
    }

    /** The query to run if this one is all that stands between the braces of an interpolation. */
    default Expr interpolated() {
        return this;
    }

    record Constant(@Nullable Object value) implements Expr {
        @Override
        public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
            return value;
        }
    }

    /** A path from {@code this}. */
    record ContextField(FieldPath path) implements Expr {
        @Override
        public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
            return frame.resolve(self, path);
        }
    }

    /** {@code name -> body}, with the name resolved to a slot of the frame. */
    record Lambda(int slot, Expr body) implements Expr {
        @Override
        public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
            return evalOn(frame, self, frame.resolve(self));
        }

        @Override
        public @Nullable Object evalOn(EvaluationFrame frame, @Nullable Object self, @Nullable Object subject) {
            frame.store(slot, subject);
            return body.eval(frame, self);
        }
    }
}
