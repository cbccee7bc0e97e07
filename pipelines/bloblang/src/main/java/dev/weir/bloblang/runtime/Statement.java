package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.SourcePosition;
import dev.weir.bloblang.value.SpecialValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A compiled line of a mapping. */
@FunctionalInterface
public interface Statement {
    void run(EvaluationFrame frame, @Nullable Object self);

    /** What an assignment writes to. */
    @FunctionalInterface
    interface Target {
        void assign(EvaluationFrame frame, @Nullable Object value);

        static Target root(FieldPath path) {
            return (frame, value) -> frame.assignRoot(path, value);
        }

        static Target variable(int slot) {
            return (frame, value) -> frame.store(slot, value == SpecialValue.DELETED ? SpecialValue.NOTHING : value);
        }

        static Target metadata(String key) {
            return (frame, value) -> frame.metadata().set(key, value);
        }

        static Target allMetadata() {
            return (frame, value) -> frame.metadata().replace(value);
        }
    }

    static Statement assignment(SourcePosition position, Target target, Expr query) {
        return (frame, self) -> {
            try {
                long mark = frame.budget().used();
                Object value = query.eval(frame, self);
                if (value != SpecialValue.NOTHING) {
                    target.assign(frame, value);
                }
                frame.budget().keepOnly(mark, value);
            } catch (EvaluationFailure failure) {
                throw failure.at(position);
            }
        };
    }

    static Statement conditional(SourcePosition position, Expr condition, Statement then, Statement otherwise) {
        return (frame, self) -> {
            try {
                (Exprs.holds(condition.eval(frame, self)) ? then : otherwise).run(frame, self);
            } catch (EvaluationFailure failure) {
                throw failure.at(position);
            }
        };
    }

    static Statement block(List<Statement> statements) {
        Statement[] steps = statements.toArray(new Statement[0]);
        return (frame, self) -> {
            for (Statement step : steps) {
                step.run(frame, self);
            }
        };
    }
}
