package dev.weir.bloblang.syntax;

import dev.weir.bloblang.builtin.StandardLibrary;
import dev.weir.bloblang.call.Builtin;
import dev.weir.bloblang.call.BuiltinCatalog;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Parses the arguments of a call, from after its opening bracket, and binds them to the declared parameters. */
final class CallParser {
    private static final Set<String> ENTERING = Set.of("apply", "exists", "get", "map");

    private final SourceCursor in;
    private final NamedMaps maps;

    CallParser(SourceCursor in, NamedMaps maps) {
        this.in = in;
        this.maps = maps;
    }

    Expr function(String name, int start, Supplier<Expr> query) {
        return call(
                name, in.checkedAt(start, () -> find(StandardLibrary.FUNCTIONS, name)), Exprs.NOTHING, start, query);
    }

    Expr method(Expr target, String name, int start, Supplier<Expr> query) {
        if (ENTERING.contains(name)) {
            maps.footprint.noteEntered(target);
        } else {
            maps.footprint.noteRead(target);
        }
        return call(name, in.checkedAt(start, () -> find(StandardLibrary.METHODS, name)), target, start, query);
    }

    private Builtin find(BuiltinCatalog catalog, String name) {
        maps.footprint.noteCall(name);
        return catalog.find(name);
    }

    private Expr call(String called, Builtin builtin, Expr target, int start, Supplier<Expr> query) {
        List<Expr> positional = new ArrayList<>();
        Map<String, Expr> named = new LinkedHashMap<>();
        in.commaSeparated(")", () -> {
            int argumentStart = in.offset();
            String name = in.word();
            if (name.isEmpty() || !in.skipSpaces().take(":")) {
                in.moveTo(argumentStart);
                positional.add(query.get());
            } else if (named.put(name, query.get()) != null) {
                throw in.errorAt(argumentStart, "argument '" + name + "' is given twice");
            }
        });
        Stream.concat(positional.stream(), named.values().stream())
                .limit(1)
                .forEach(first -> maps.footprint.noteArgument(called, first));
        return in.checkedAt(
                start,
                () -> builtin.compile(target, positional, named, maps.usedAt(in.positionOf(start), in.directory)));
    }
}
