package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds the closures for the grammar's paths and control flow. */
public final class Exprs {
    public static final Expr NOTHING = new Expr.Constant(SpecialValue.NOTHING);
    public static final Expr THIS = new Expr.ContextField(FieldPath.EMPTY);

    private Exprs() {}

    public static Expr field(Expr target, String name) {
        if (target instanceof Expr.ContextField field) {
            return new Expr.ContextField(field.path().then(name));
        }
        FieldPath path = FieldPath.EMPTY.then(name);
        return (frame, self) -> path.get(target.eval(frame, self));
    }

    public static Expr variable(String name, int slot) {
        return (frame, self) -> {
            Object value = frame.load(slot);
            if (value == SpecialValue.NOTHING) {
                throw EvaluationFailure.verbatim("variable '" + name + "' undefined");
            }
            return value;
        };
    }

    public static Expr index(Expr target, Expr index) {
        return (frame, self) -> {
            Object value = target.eval(frame, self);
            Object key = index.eval(frame, self);
            return value instanceof Map<?, ?> object
                    ? object.get(Values.string(key))
                    : Slices.element(value, Values.integer(key));
        };
    }

    /** A bound that was left out is {@link #NOTHING}. */
    public static Expr slice(Expr target, Expr low, Expr high, Expr step) {
        return (frame, self) -> frame.budget()
                .charged(Slices.sliceCharacters(
                        target.eval(frame, self),
                        bound(low.eval(frame, self)),
                        bound(high.eval(frame, self)),
                        Objects.requireNonNullElse(bound(step.eval(frame, self)), 1L)));
    }

    private static @Nullable Long bound(@Nullable Object value) {
        return value == SpecialValue.NOTHING ? null : Values.integer(value);
    }

    public static Expr negate(Expr operand) {

        return Operator.SUBTRACT.of(new Expr.Constant(0L), operand);
    }

    public static Expr not(Expr operand) {
        return (frame, self) -> {
            Object value = operand.eval(frame, self);
            if (value instanceof Boolean bool) {
                return !bool;
            }
            throw Values.expected("bool", value);
        };
    }

    public static Expr coalesce(Expr preferred, Expr fallback) {
        return (frame, self) -> {
            try {
                Object value = preferred.eval(frame, self);
                if (!Values.isAbsent(value)) {
                    return value;
                }
            } catch (EvaluationFailure failure) {
                failure.rethrowIfFatal();
            }
            return fallback.eval(frame, self);
        };
    }

    public static Expr within(Expr context, Expr query) {
        return (frame, self) -> query.evalOn(frame, self, context.eval(frame, self));
    }

    public static Expr conditional(Expr condition, Expr then, Expr otherwise) {
        return (frame, self) -> (holds(condition.eval(frame, self)) ? then : otherwise).eval(frame, self);
    }

    /** A missing field counts as false. */
    static boolean holds(@Nullable Object condition) {
        if (condition != null && !(condition instanceof Boolean)) {
            throw Values.expected("bool", condition).in("the condition of an if");
        }
        return condition instanceof Boolean bool && bool;
    }

    /** A literal pattern is compared with the context; any other must give true. */
    public static Expr match(List<Expr> patterns, List<Expr> results) {
        return (frame, self) -> {
            for (int i = 0; i < patterns.size(); i++) {
                Expr pattern = patterns.get(i);
                boolean matches = pattern instanceof Expr.Constant literal
                        ? Comparison.equal(frame.resolve(self), literal.value())
                        : pattern.eval(frame, self) instanceof Boolean bool && bool;
                if (matches) {
                    return results.get(i).eval(frame, self);
                }
            }
            return SpecialValue.NOTHING;
        };
    }
}
