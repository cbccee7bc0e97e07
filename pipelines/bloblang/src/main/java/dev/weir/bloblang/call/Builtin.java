package dev.weir.bloblang.call;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.Literals;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.settings.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The declaration of a function or method, which drives argument checks and the manual. */
public record Builtin(
        String name,
        String section,
        String summary,
        List<Param> params,
        Example example,
        Function<CallSite, Expr> compiler) {
    /** A query, and its result as JSON or else part of its error after an exclamation mark. */
    public record Example(String query, String result) {}

    public String signature() {
        return params.stream().map(Param::signature).collect(Collectors.joining(", ", name + "(", ")"));
    }

    public Expr compile(
            Expr target, List<Expr> positional, Map<String, Expr> named, CallSite.Surroundings surroundings) {
        try {
            return compiler.apply(new CallSite(name, target, params, arrange(positional, named), surroundings));
        } catch (EvaluationFailure failure) {
            throw failure.in(signature());
        }
    }

    private List<Expr> arrange(List<Expr> positional, Map<String, Expr> named) {
        if (!positional.isEmpty() && !named.isEmpty()) {
            throw new EvaluationFailure("named and unnamed arguments cannot be mixed");
        } else if (params.size() == 1 && params.get(0).arity() == Param.Arity.VARIADIC) {
            if (!named.isEmpty()) {
                throw new EvaluationFailure("the arguments cannot be named");
            }
            return List.of(Literals.array(positional));
        } else if (positional.size() > params.size()) {
            throw new EvaluationFailure(
                    "too many arguments: expected at most " + params.size() + ", got " + positional.size());
        }
        List<String> names = params.stream().map(Param::name).toList();
        for (String given : named.keySet()) {
            if (!names.contains(given)) {
                throw new EvaluationFailure("unknown argument '" + given + "'" + Spelling.suggestion(given, names));
            }
        }
        List<Expr> arguments = new ArrayList<>(positional);
        for (Param param : params.subList(positional.size(), params.size())) {
            if (param.arity() == Param.Arity.REQUIRED && !named.containsKey(param.name())) {
                throw new EvaluationFailure("missing argument '" + param.name() + "'");
            }
            arguments.add(named.getOrDefault(param.name(), Exprs.NOTHING));
        }
        return arguments;
    }
}
