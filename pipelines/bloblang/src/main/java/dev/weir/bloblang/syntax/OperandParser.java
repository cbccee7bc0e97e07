package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.Literals;
import dev.weir.bloblang.runtime.MetadataDraft;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.JsonNumber;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Parses what a query starts with: a literal, reference, function, lambda or conditional. */
final class OperandParser {
    private final SourceCursor in;
    private final VariableScope scope;
    private final CallParser calls;
    private final Footprint footprint;

    OperandParser(SourceCursor in, VariableScope scope, CallParser calls, Footprint footprint) {
        this.footprint = footprint;
        this.in = in;
        this.scope = scope;
        this.calls = calls;
    }

    /** @param query parses a query within the operand */
    Expr operand(Supplier<Expr> query) {
        if (in.isAt("\"")) {
            return new Expr.Constant(in.quoted());
        } else if (SourceCursor.isDigit(in.peek())) {
            return new Expr.Constant(number());
        } else if (in.take("(")) {
            Expr inner = query.get();
            in.skipBlank().expect(")");
            return inner;
        } else if (in.take("[")) {
            List<Expr> elements = new ArrayList<>();
            in.commaSeparated("]", () -> elements.add(query.get()));
            return Literals.array(elements);
        } else if (in.take("{")) {
            return object(query);
        } else if (in.take("$")) {
            String name = in.name("a variable name");
            return Exprs.variable(name, scope.variable(name));
        } else if (in.take("@")) {
            return metadata();
        } else if (in.takeKeyword("if")) {
            return conditional(query);
        } else if (in.takeKeyword("match")) {
            return match(query);
        }
        return named(query);
    }

    private Object number() {
        String whole = in.takeWhile(SourceCursor::isDigit);
        int end = in.offset();
        if (in.take(".") && SourceCursor.isDigit(in.peek())) {
            return JsonNumber.floatUnlessRounded(whole + "." + in.takeWhile(SourceCursor::isDigit));
        }
        in.moveTo(end);
        return Arithmetic.narrow(new BigInteger(whole));
    }

    private Expr object(Supplier<Expr> query) {
        int start = in.offset() - 1;
        List<Expr> keys = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        in.commaSeparated("}", () -> {
            keys.add(query.get());
            in.skipBlank().expect(":");
            values.add(query.get());
        });
        return in.checkedAt(start, () -> Literals.object(keys, values));
    }

    private Expr metadata() {
        if (!in.isAt("\"") && !SourceCursor.isWordPart(in.peek())) {
            return (frame, self) -> MetadataDraft.objectOf(frame.metadata().current());
        }
        String key = in.name("a metadata key");
        footprint.noteMetadataRead(key);
        return (frame, self) -> MetadataDraft.valueOf(frame.metadata().current().get(key));
    }

    private Expr conditional(Supplier<Expr> query) {
        Expr condition = query.get();
        Expr then = braced(query);
        if (!in.takeElse()) {
            return Exprs.conditional(condition, then, Exprs.NOTHING);
        }
        return Exprs.conditional(
                condition, then, in.takeKeyword("if") ? in.nested(() -> conditional(query)) : braced(query));
    }

    private Expr braced(Supplier<Expr> query) {
        in.skipBlank().expect("{");
        Expr inner = query.get();
        in.skipBlank().expect("}");
        return inner;
    }

    private Expr match(Supplier<Expr> query) {
        Expr subject = in.skipBlank().isAt("{") ? null : query.get();
        in.skipBlank().expect("{");
        List<Expr> patterns = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        while (!in.skipBlank().take("}")) {
            patterns.add(in.takeKeyword("_") ? (frame, self) -> true : query.get());
            in.skipBlank().expect("=>");
            results.add(query.get());
            if (!in.skipSpaces().take(",") && !in.isAt("\n") && !in.isAt("}")) {
                throw in.expected("',', a line break or '}'");
            }
        }
        Expr cases = Exprs.match(patterns, results);
        if (subject == null) {
            return cases;
        }
        footprint.noteEntered(subject);
        return Exprs.within(subject, cases);
    }

    private Expr named(Supplier<Expr> query) {
        int start = in.offset();
        String name = in.name("a query");
        if (in.take("(")) {
            return calls.function(name, start, query);
        }
        int end = in.offset();
        if (in.skipSpaces().take("->")) {
            if (name.equals("this") || name.equals("root")) {
                throw in.errorAt(start, "'" + name + "' cannot be the name of a parameter");
            }
            return scope.lambda(name, query);
        }
        in.moveTo(end);
        return switch (name) {
            case "true" -> new Expr.Constant(true);
            case "false" -> new Expr.Constant(false);
            case "null" -> new Expr.Constant(null);
            case "this" -> Exprs.THIS;
            case "root" -> (frame, self) -> frame.readRoot();
            default -> parameterOrField(name);
        };
    }

    private Expr parameterOrField(String name) {
        OptionalInt parameter = scope.parameter(name);
        if (parameter.isEmpty()) {
            return Exprs.field(Exprs.THIS, name);
        }
        int slot = parameter.getAsInt();
        return (frame, self) -> frame.load(slot);
    }
}
