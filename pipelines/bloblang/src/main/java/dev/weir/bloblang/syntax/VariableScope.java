package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Gives each variable and lambda parameter of one mapping or named map a slot in its frame. */
final class VariableScope {
    private record Parameter(String name, int slot) {}

    private final Map<String, Integer> variables = new HashMap<>();
    private final Deque<Parameter> parameters = new ArrayDeque<>();
    private int slots;

    int slots() {
        return slots;
    }

    int variable(String name) {
        return variables.computeIfAbsent(name, unused -> slots++);
    }

    OptionalInt parameter(String name) {
        return parameters.stream()
                .filter(parameter -> parameter.name().equals(name))
                .mapToInt(Parameter::slot)
                .findFirst();
    }

    Expr lambda(String parameter, Supplier<Expr> body) {
        int slot = slots++;
        parameters.push(new Parameter(parameter, slot));
        Expr lambda = new Expr.Lambda(slot, body.get());
        parameters.pop();
        return lambda;
    }
}
