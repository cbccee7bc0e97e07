package dev.weir.bloblang.call;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.settings.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions, or the methods, that a mapping can call. */
public final class BuiltinCatalog {
    private final String kind;
    private final Set<String> unsupported;
    private final Map<String, Builtin> byName = new LinkedHashMap<>();

    /** @param unsupported names that Benthos has, so that they are not taken for misspellings */
    public BuiltinCatalog(String kind, Set<String> unsupported, List<BuiltinSection> sections) {
        this.kind = kind;
        this.unsupported = unsupported;
        for (BuiltinSection section : sections) {
            for (Builtin builtin : section.builtins()) {
                if (byName.put(builtin.name(), builtin) != null) {
                    throw new IllegalArgumentException(builtin.name() + " is declared twice");
                }
            }
        }
    }

    public List<Builtin> builtins() {
        return List.copyOf(byName.values());
    }

    public Set<String> unsupported() {
        return unsupported;
    }

    public Builtin find(String name) {
        Builtin builtin = byName.get(name);
        if (builtin != null) {
            return builtin;
        } else if (unsupported.contains(name)) {
            throw new EvaluationFailure("the Benthos " + kind + " '" + name + "' is unsupported");
        }
        throw new EvaluationFailure("unknown " + kind + " '" + name + "'" + Spelling.suggestion(name, byName.keySet()));
    }
}
