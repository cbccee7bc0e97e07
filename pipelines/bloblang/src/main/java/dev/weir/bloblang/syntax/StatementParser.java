package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.runtime.Statement;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.SourcePosition;
import java.util.ArrayList;
import java.util.List;

/** Parses assignments and conditionals, for one mapping or named map. */
final class StatementParser {
    private final SourceCursor in;
    private final boolean inNamedMap;
    private final VariableScope scope = new VariableScope();
    private final QueryParser queries;
    private final Footprint footprint;

    StatementParser(SourceCursor in, NamedMaps maps, boolean inNamedMap) {
        this.in = in;
        this.inNamedMap = inNamedMap;
        this.footprint = maps.footprint;
        this.queries = new QueryParser(in, scope, maps);
    }

    MappingBody program(Statement body) {
        return new MappingBody(body, scope.slots());
    }

    Statement loneQuery() {
        footprint.noteAssigned(FieldPath.EMPTY);
        return Statement.assignment(
                in.positionOf(in.offset()), Statement.Target.root(FieldPath.EMPTY), queries.query());
    }

    Statement statement() {
        SourcePosition position = in.positionOf(in.offset());
        if (in.takeKeyword("if")) {
            return in.nested(() -> conditional(position));
        }
        Statement.Target target = target();
        if (in.skipSpaces().isAt("==")) {
            throw in.errorAt(in.offset(), "expected '=', but found '=='");
        }
        in.expect("=");
        return Statement.assignment(position, target, queries.query());
    }

    Statement block() {
        in.skipBlank().expect("{");
        List<Statement> statements = new ArrayList<>();
        while (!in.skipBlank().take("}")) {
            if (in.atEnd()) {
                throw in.expected("'}'");
            }
            statements.add(statement());
            if (!in.skipSpaces().isAt("\n") && !in.isAt("}")) {
                throw in.expected("a line break or '}'");
            }
        }
        return Statement.block(statements);
    }

    private Statement conditional(SourcePosition position) {
        Expr condition = queries.query();
        Statement then = block();
        Statement otherwise = Statement.block(List.of());
        if (in.takeElse()) {
            otherwise = in.isAt("if") ? statement() : block();
        }
        return Statement.conditional(position, condition, then, otherwise);
    }

    private Statement.Target target() {
        int start = in.offset();
        if (in.takeKeyword("let")) {
            return Statement.Target.variable(scope.variable(in.name("a variable name")));
        } else if (in.takeKeyword("meta")) {
            if (inNamedMap) {
                throw in.errorAt(start, "metadata cannot be assigned inside a map");
            }
            String key = in.isAt("=") ? null : segment("a metadata key");
            footprint.noteMetadataAssigned(key);
            return key == null ? Statement.Target.allMetadata() : Statement.Target.metadata(key);
        }
        boolean quoted = in.isAt("\"");
        String first = segment("an assignment");
        boolean whole = !quoted && first.equals("root");
        FieldPath path = whole ? FieldPath.EMPTY : FieldPath.EMPTY.then(first);
        while (in.take(".")) {
            path = path.then(segment("a field"));
        }
        if (!inNamedMap) {
            footprint.noteAssigned(path);
        }
        return Statement.Target.root(path);
    }

    private String segment(String description) {
        return in.name(description, c -> SourceCursor.isWordPart(c) || c == '-');
    }
}
