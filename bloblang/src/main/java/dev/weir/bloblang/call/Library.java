package dev.weir.bloblang.call;

import dev.weir.bloblang.value.Failure;
import dev.weir.settings.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions, or the methods, that a mapping can call. */
public final class Library {
    private final String kind;
    private final Set<String> unsupported;
    private final Map<String, Builtin> byName = new LinkedHashMap<>();

    /** @param unsupported names that Benthos has, so that they are not taken for misspellings */
    public Library(String kind, Set<String> unsupported, List<Section> sections) {
        this.kind = kind;
        this.unsupported = unsupported;
        for (Section section : sections) {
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
            throw new Failure("the Benthos " + kind + " '" + name + "' is unsupported");
        }
        throw new Failure("unknown " + kind + " '" + name + "'" + Spelling.suggestion(name, byName.keySet()));
    }
}
