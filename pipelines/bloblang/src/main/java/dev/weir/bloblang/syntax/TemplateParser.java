package dev.weir.bloblang.syntax;

import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Template;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses text with interpolated queries. */
public final class TemplateParser {
    private TemplateParser() {}

    /** Adds the names of the functions and methods that it calls to the set. */
    public static Template parse(String source, Set<String> calls) {
        SourceCursor in = new SourceCursor(source, Path.of(""));
        VariableScope scope = new VariableScope();
        NamedMaps maps = new NamedMaps(new Footprint(calls, Set.of()));
        QueryParser queries = new QueryParser(in, scope, maps);
        List<Expr> parts = new ArrayList<>();
        while (!in.atEnd()) {
            int escapeEnd = in.isAt("${{!") ? source.indexOf("}}", in.offset()) : -1;
            if (escapeEnd >= 0) {
                parts.add(new Expr.Constant("${" + source.substring(in.offset() + 3, escapeEnd + 1)));
                in.moveTo(escapeEnd + 2);
            } else if (in.take("${!")) {
                parts.add(queries.query().interpolated());
                in.skipBlank().expect("}");
            } else {
                parts.add(new Expr.Constant(in.take("$") ? "$" : in.takeWhile(c -> c != '$')));
            }
        }
        maps.checkUses();
        return new Template(List.copyOf(parts), scope.slots());
    }
}
