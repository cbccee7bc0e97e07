package dev.weir.bloblang.call;

import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.value.EvaluationFailure;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call in the source, with an argument for every parameter. */
public final class CallSite {
    /** The mapping that has the call. Its named maps are all known only once compiling is over. */
    public interface Surroundings {
        /** Makes compiling fail unless the map gets defined. */
        void require(String name);

        MappingBody find(String name);

        /** Where its imports are looked for. */
        Path directory();

        /** Compiles another mapping, which cannot call these names or import anything. */
        MappingBody compileWithout(String source, Set<String> barred);
    }

    private final String subject;
    private final Expr target;
    private final List<Param> params;
    private final List<Expr> arguments;
    private final Surroundings surroundings;
    private final @Nullable CallArguments constantArgs;

    CallSite(String name, Expr target, List<Param> params, List<Expr> arguments, Surroundings surroundings) {
        boolean onField =
                target instanceof Expr.ContextField field && field.path().length() > 0;
        this.subject = onField ? "field `this." + ((Expr.ContextField) target).path() + "`" : name + "()";
        this.target = target;
        this.params = params;
        this.arguments = arguments;
        this.surroundings = surroundings;
        this.constantArgs = checkConstants();
    }

    private @Nullable CallArguments checkConstants() {
        @Nullable Object[] values = new Object[params.size()];
        boolean complete = true;
        for (int i = 0; i < values.length; i++) {
            if (arguments.get(i) instanceof Expr.Constant constant && !isQuery(i)) {
                values[i] = params.get(i).check(constant.value());
            } else {
                complete = false;
            }
        }
        return complete ? new CallArguments(values) : null;
    }

    private boolean isQuery(int index) {
        return params.get(index).type() == Param.Type.QUERY && isGiven(index);
    }

    /** What a method is called on. */
    public Expr target() {
        return target;
    }

    public Expr argument(int index) {
        return arguments.get(index);
    }

    public boolean isGiven(int index) {
        return !arguments.get(index).equals(Exprs.NOTHING);
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    /** Null if any argument depends on the message. */
    public @Nullable CallArguments constantArgs() {
        return constantArgs;
    }

    public CallArguments args(EvaluationFrame frame, @Nullable Object self) {
        if (constantArgs != null) {
            return constantArgs;
        }
        @Nullable Object[] values = new Object[params.size()];
        for (int i = 0; i < values.length; i++) {
            Expr argument = arguments.get(i);
            values[i] =
                    isQuery(i) ? query(argument, frame, self) : params.get(i).check(argument.eval(frame, self));
        }
        return new CallArguments(values);
    }

    private static Transform query(Expr query, EvaluationFrame frame, @Nullable Object self) {
        return value -> {
            long mark = frame.budget().used();
            Object result = query.evalOn(frame, self, value);
            frame.budget().keepOnly(mark, result);
            return result;
        };
    }

    /** Names this call in its failure. */
    EvaluationFailure blame(EvaluationFailure failure) {
        return failure.in(subject);
    }
}
