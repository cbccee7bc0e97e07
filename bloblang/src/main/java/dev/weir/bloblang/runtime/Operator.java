package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.Values;

/** The binary operators. As in Benthos, {@code |} binds as tightly as {@code *}, and {@code &&} no tighter than {@code ||}. */
public enum Operator {
    // A symbol comes before any that is a prefix of it.
    OR("||", 0),
    AND("&&", 0),
    EQUAL("==", 1),
    NOT_EQUAL("!=", 1),
    AT_MOST("<=", 1),
    AT_LEAST(">=", 1),
    LESS("<", 1),
    GREATER(">", 1),
    ADD("+", 2),
    SUBTRACT("-", 2),
    MULTIPLY("*", 3),
    DIVIDE("/", 3),
    REMAINDER("%", 3),
    COALESCE("|", 3);

    private final String symbol;
    private final int precedence;

    Operator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    public String symbol() {
        return symbol;
    }

    public int precedence() {
        return precedence;
    }

    public Expr of(Expr a, Expr b) {
        return switch (this) {
            case OR -> (frame, self) -> Values.bool(a.eval(frame, self)) || Values.bool(b.eval(frame, self));
            case AND -> (frame, self) -> Values.bool(a.eval(frame, self)) && Values.bool(b.eval(frame, self));
            case EQUAL -> (frame, self) -> Comparison.equal(a.eval(frame, self), b.eval(frame, self));
            case NOT_EQUAL -> (frame, self) -> !Comparison.equal(a.eval(frame, self), b.eval(frame, self));
            case AT_MOST -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) <= 0;
            case AT_LEAST -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) >= 0;
            case LESS -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) < 0;
            case GREATER -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) > 0;
            case ADD -> (frame, self) -> Arithmetic.add(a.eval(frame, self), b.eval(frame, self));
            case SUBTRACT -> (frame, self) -> Arithmetic.subtract(a.eval(frame, self), b.eval(frame, self));
            case MULTIPLY -> (frame, self) -> Arithmetic.multiply(a.eval(frame, self), b.eval(frame, self));
            case DIVIDE -> (frame, self) -> Arithmetic.divide(a.eval(frame, self), b.eval(frame, self));
            case REMAINDER -> (frame, self) -> Arithmetic.remainder(a.eval(frame, self), b.eval(frame, self));
            case COALESCE -> Exprs.coalesce(a, b);
        };
    }
}
