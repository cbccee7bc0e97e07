package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.Operator;
import org.jspecify.annotations.Nullable;

/** Parses operators, and the fields, methods and brackets that follow an operand. */
final class QueryParser {
    private final SourceCursor in;
    private final CallParser calls;
    private final Footprint footprint;
    private final OperandParser operands;

    QueryParser(SourceCursor in, VariableScope scope, NamedMaps maps) {
        this.in = in;
        this.calls = new CallParser(in, maps);
        this.footprint = maps.footprint;
        this.operands = new OperandParser(in, scope, calls, footprint);
    }

    Expr query() {
        return in.nested(() -> binary(0));
    }

    /** An operator must be on the line of its left operand, since a line break may end the statement. */
    private Expr binary(int minPrecedence) {
        Expr left = unary();
        for (Operator operator = operator(minPrecedence); operator != null; operator = operator(minPrecedence)) {
            left = operator.of(left, binary(operator.precedence() + 1));
        }
        return left;
    }

    private @Nullable Operator operator(int minPrecedence) {
        in.skipSpaces();
        for (Operator operator : Operator.values()) {
            if (in.isAt(operator.symbol())) {
                return operator.precedence() >= minPrecedence && in.take(operator.symbol()) ? operator : null;
            }
        }
        return null;
    }

    private Expr unary() {
        if (in.skipBlank().take("!")) {
            return Exprs.not(in.nested(this::unary));
        } else if (in.take("-")) {
            return Exprs.negate(in.nested(this::unary));
        }
        Expr expr = operands.operand(this::query);
        while (in.isAt(".") || in.isAt("[")) {
            expr = in.take(".") ? member(expr) : brackets(expr);
        }
        footprint.noteRead(expr);
        return expr;
    }

    private Expr member(Expr target) {
        if (in.skipBlank().take("(")) {
            Expr query = query();
            in.skipBlank().expect(")");
            footprint.noteEntered(target);
            return Exprs.within(target, query);
        }
        int start = in.offset();
        String name = in.take("*") ? "*" : in.name("a field or method");
        return in.take("(") ? calls.method(target, name, start, this::query) : Exprs.field(target, name);
    }

    private Expr brackets(Expr target) {
        in.expect("[");
        footprint.noteEntered(target);
        Expr low = in.skipBlank().isAt(":") ? Exprs.NOTHING : query();
        if (in.skipBlank().take("]")) {
            return Exprs.index(target, low);
        } else if (!in.take(":")) {
            throw in.expected("':' or ']'");
        }
        Expr high = bound();
        Expr step = in.skipBlank().take(":") ? bound() : Exprs.NOTHING;
        in.skipBlank().expect("]");
        return Exprs.slice(target, low, high, step);
    }

    private Expr bound() {
        return in.skipBlank().isAt(":") || in.isAt("]") ? Exprs.NOTHING : query();
    }
}
