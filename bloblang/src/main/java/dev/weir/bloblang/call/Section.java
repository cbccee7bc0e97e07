package dev.weir.bloblang.call;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Frame;
import dev.weir.bloblang.value.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects the declarations under one heading of the manual. */
public final class Section {
    @FunctionalInterface
    public interface MethodBody {
        @Nullable
        Object apply(@Nullable Object value, Args args);
    }

    @FunctionalInterface
    public interface FunctionBody {
        @Nullable
        Object apply(Frame frame, Args args);
    }

    private final String title;
    private final List<Builtin> builtins = new ArrayList<>();

    public Section(String title) {
        this.title = title;
    }

    List<Builtin> builtins() {
        return builtins;
    }

    /** Starts a declaration, which one call on the result completes. */
    public Entry add(String name, String summary, Param... params) {
        return new Entry(name, summary, List.of(params));
    }

    /** Declares another name for an earlier declaration. */
    public void alias(String name, String original) {
        Builtin builtin = builtins.stream()
                .filter(each -> each.name().equals(original))
                .findFirst()
                .orElseThrow();
        builtins.add(
                new Builtin(name, title, "Another name for `" + original + "`.", builtin.params(), builtin.compiler()));
    }

    /** A declaration that lacks its body. */
    public final class Entry {
        private final String name;
        private final String summary;
        private final List<Param> params;

        private Entry(String name, String summary, List<Param> params) {
            this.name = name;
            this.summary = summary;
            this.params = params;
        }

        /** For a call that has state, or decides itself what is evaluated. */
        public void compiled(Function<Call, Expr> compiler) {
            builtins.add(new Builtin(name, title, summary, params, compiler));
        }

        public void function(FunctionBody body) {
            compiled(call -> (frame, self) -> {
                try {
                    return body.apply(frame, call.args(frame, self));
                } catch (Failure failure) {
                    throw call.blame(failure);
                }
            });
        }

        public void method(MethodBody body) {
            compiled(call -> invocation(call, body));
        }

        /** For a method with work, such as compiling a pattern, that constant arguments need only once. */
        public void prepared(Function<Args, Transform> preparation) {
            compiled(call -> {
                Args constants = call.constantArgs();
                if (constants == null) {
                    return invocation(
                            call, (value, args) -> preparation.apply(args).apply(value));
                }
                Transform transform = preparation.apply(constants);
                return invocation(call, (value, args) -> transform.apply(value));
            });
        }
    }

    private static Expr invocation(Call call, MethodBody body) {
        Expr target = call.target();
        return (frame, self) -> {
            Object value = target.eval(frame, self);
            try {
                return body.apply(value, call.args(frame, self));
            } catch (Failure failure) {
                throw call.blame(failure);
            }
        };
    }
}
