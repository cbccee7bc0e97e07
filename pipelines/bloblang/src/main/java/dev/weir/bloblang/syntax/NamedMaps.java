package dev.weir.bloblang.syntax;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.SourcePosition;
import dev.weir.settings.Spelling;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The maps of a mapping and its imports. A map may be applied before it is defined, so uses are checked last. */
final class NamedMaps {
    private final Map<String, MappingBody> programs = new HashMap<>();
    private final Map<String, SourcePosition> firstUses = new LinkedHashMap<>();
    final Footprint footprint;

    NamedMaps(Footprint footprint) {
        this.footprint = footprint;
    }

    /** False if the name is taken. */
    boolean define(String name, MappingBody program) {
        return programs.putIfAbsent(name, program) == null;
    }

    CallSite.Surroundings usedAt(SourcePosition position, @Nullable Path directory) {
        return new CallSite.Surroundings() {
            @Override
            public void require(String name) {
                firstUses.putIfAbsent(name, position);
            }

            @Override
            public MappingBody find(String name) {
                MappingBody program = programs.get(name);
                if (program == null) {
                    throw new EvaluationFailure(unknown(name));
                }
                return program;
            }

            @Override
            public Path directory() {
                return requireNonNull(directory, "a mapping without a directory is barred from files");
            }

            @Override
            public MappingBody compileWithout(String source, Set<String> barred) {
                try {
                    return MappingParser.parse(source, null, new Footprint(new HashSet<>(), barred));
                } catch (SyntaxError error) {
                    throw new EvaluationFailure(String.valueOf(error.getMessage()));
                }
            }
        };
    }

    void checkUses() {
        firstUses.forEach((name, position) -> {
            if (!programs.containsKey(name)) {
                throw new SyntaxError(unknown(name), position);
            }
        });
    }

    private String unknown(String name) {
        return "unknown map '" + name + "'" + Spelling.suggestion(name, programs.keySet());
    }
}
