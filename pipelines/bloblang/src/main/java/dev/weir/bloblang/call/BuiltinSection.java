package dev.weir.bloblang.call;

import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the declarations under one heading of the manual. */
public final class BuiltinSection {
    @FunctionalInterface
    public interface MethodBody {
        @Nullable
        Object apply(@Nullable Object value, CallArguments args);
    }

    @FunctionalInterface
    public interface FunctionBody {
        @Nullable
        Object apply(EvaluationFrame frame, CallArguments args);
    }

    private final String title;
    private final List<Builtin> builtins = new ArrayList<>();

    public BuiltinSection(String title) {
        this.title = title;
    }

    List<Builtin> builtins() {
        return builtins;
    }

    /** Starts a declaration, which takes an example and then a body. */
    public Heading add(String name, String summary, Param... params) {
        return (query, result) -> new Entry(
                name,
                summary,
                List.of(params),
                new Builtin.Example(query.replace('\'', '"'), result.replace('\'', '"')));
    }

    /** A declaration that lacks its example, which the manual shows and a test runs. */
    public interface Heading {
        /** Single quotes stand for double ones, to spare the escapes. */
        Entry example(String query, String result);
    }

    /** Declares another name for an earlier declaration. */
    public void alias(String name, String original) {
        Builtin builtin = builtins.stream()
                .filter(each -> each.name().equals(original))
                .findFirst()
                .orElseThrow();
        Builtin.Example example = new Builtin.Example(
                builtin.example().query().replace(original + "(", name + "("),
                builtin.example().result());
        builtins.add(new Builtin(
                name, title, "Another name for `" + original + "`.", builtin.params(), example, builtin.compiler()));
    }

    /** A declaration that lacks its body. */
    public final class Entry {
        private final String name;
        private final String summary;
        private final List<Param> params;
        private final Builtin.Example example;

        private Entry(String name, String summary, List<Param> params, Builtin.Example example) {
            this.example = example;
            this.name = name;
            this.summary = summary;
            this.params = params;
        }

        /** For a call that has state, or decides itself what is evaluated. */
        public void compiled(Function<CallSite, Expr> compiler) {
            builtins.add(new Builtin(name, title, summary, params, example, compiler));
        }

        public void function(FunctionBody body) {
            compiled(call -> (frame, self) -> {
                try {
                    return body.apply(frame, call.args(frame, self));
                } catch (EvaluationFailure failure) {
                    throw call.blame(failure);
                }
            });
        }

        public void method(MethodBody body) {
            compiled(call -> invocation(call, body));
        }

        /** For a method with work, such as compiling a pattern, that constant arguments need only once. */
        public void prepared(Function<CallArguments, Transform> preparation) {
            compiled(call -> {
                CallArguments constants = call.constantArgs();
                if (constants == null) {
                    return invocation(
                            call, (value, args) -> preparation.apply(args).apply(value));
                }
                Transform transform = preparation.apply(constants);
                return invocation(call, (value, args) -> transform.apply(value));
            });
        }
    }

    /** Charges the top level of each result. A body that builds more than that charges the rest itself. */
    private static Expr invocation(CallSite call, MethodBody body) {
        Expr target = call.target();
        return (frame, self) -> {
            MemoryBudget budget = frame.budget();
            long start = budget.used();
            Object value = target.eval(frame, self);
            Object result = null;
            try {
                CallArguments args = call.args(frame, self);
                if (Values.isText(value)) {
                    budget.expect(Weights.shallow(value));
                }
                long mark = budget.used();
                result = body.apply(value, args);
                budget.chargeAtLeast(mark, result == value ? null : result);
                return result;
            } catch (EvaluationFailure failure) {
                result = null;
                throw call.blame(failure);
            } finally {
                budget.keepOnly(start, result);
            }
        };
    }
}
