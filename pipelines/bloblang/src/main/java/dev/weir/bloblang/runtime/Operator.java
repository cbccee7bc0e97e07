package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Values;
import org.jspecify.annotations.Nullable;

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

    /** Arithmetic on literals gives a literal, which matters to a case of {@code match}. */
    public Expr of(Expr a, Expr b) {
        if (precedence >= ADD.precedence && a instanceof Expr.Constant left && b instanceof Expr.Constant right) {
            try {
                return switch (this) {
                    case ADD -> new Expr.Constant(Arithmetic.add(left.value(), right.value()));
                    case SUBTRACT -> new Expr.Constant(Arithmetic.subtract(left.value(), right.value()));
                    case MULTIPLY -> new Expr.Constant(Arithmetic.multiply(left.value(), right.value()));
                    case DIVIDE -> new Expr.Constant(Arithmetic.divide(left.value(), right.value()));
                    case REMAINDER -> new Expr.Constant(Arithmetic.remainder(left.value(), right.value()));
                    default -> evaluating(a, b);
                };
            } catch (EvaluationFailure failure) {
                // It fails again when it runs, where a mapping may catch it.
            }
        }
        return evaluating(a, b);
    }

    private static @Nullable Object operand(Expr expr, EvaluationFrame frame, @Nullable Object self) {
        return Arithmetic.operand(expr.eval(frame, self));
    }

    private Expr evaluating(Expr a, Expr b) {
        return switch (this) {
            case OR -> (frame, self) -> Values.bool(a.eval(frame, self)) || Values.bool(b.eval(frame, self));
            case AND -> (frame, self) -> Values.bool(a.eval(frame, self)) && Values.bool(b.eval(frame, self));
            case EQUAL -> (frame, self) -> Comparison.equal(a.eval(frame, self), b.eval(frame, self));
            case NOT_EQUAL -> (frame, self) -> !Comparison.equal(a.eval(frame, self), b.eval(frame, self));
            case AT_MOST -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) <= 0;
            case AT_LEAST -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) >= 0;
            case LESS -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) < 0;
            case GREATER -> (frame, self) -> Comparison.compare(a.eval(frame, self), b.eval(frame, self)) > 0;
            case ADD -> (frame, self) -> Arithmetic.add(operand(a, frame, self), operand(b, frame, self));
            case SUBTRACT -> (frame, self) -> Arithmetic.subtract(operand(a, frame, self), operand(b, frame, self));
            case MULTIPLY -> (frame, self) -> Arithmetic.multiply(operand(a, frame, self), operand(b, frame, self));
            case DIVIDE -> (frame, self) -> Arithmetic.divide(operand(a, frame, self), operand(b, frame, self));
            case REMAINDER -> (frame, self) -> Arithmetic.remainder(operand(a, frame, self), operand(b, frame, self));
            case COALESCE -> Exprs.coalesce(a, b);
        };
    }
}
