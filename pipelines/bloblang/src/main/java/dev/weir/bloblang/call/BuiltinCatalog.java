package dev.weir.bloblang.call;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.settings.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions, or the methods, that a mapping can call. */
public final class BuiltinCatalog {
    private final String kind;
    private final Set<String> unsupported;
    private final Map<String, Builtin> own;
    private final Extras extras;
    private @Nullable Map<String, Builtin> provided;

    /** Those that a {@link BuiltinProvider} has. Their names are known beforehand, so that it is loaded for no other. */
    public record Extras(Set<String> names, Function<BuiltinProvider, List<BuiltinSection>> sections) {}

    /** @param unsupported names that Benthos has, so that they are not taken for misspellings */
    public BuiltinCatalog(String kind, Set<String> unsupported, List<BuiltinSection> sections, Extras extras) {
        this.kind = kind;
        this.unsupported = unsupported;
        this.own = byName(sections);
        this.extras = extras;
    }

    private static Map<String, Builtin> byName(List<BuiltinSection> sections) {
        Map<String, Builtin> byName = new LinkedHashMap<>();
        for (BuiltinSection section : sections) {
            for (Builtin builtin : section.builtins()) {
                if (byName.put(builtin.name(), builtin) != null) {
                    throw new IllegalArgumentException(builtin.name() + " is declared twice");
                }
            }
        }
        return byName;
    }

    private synchronized Map<String, Builtin> provided() {
        if (provided == null) {
            provided = byName(ServiceLoader.load(BuiltinProvider.class, BuiltinProvider.class.getClassLoader())
                    .findFirst()
                    .map(extras.sections())
                    .orElse(List.of()));
        }
        return provided;
    }

    public List<Builtin> builtins() {
        return Stream.concat(own.values().stream(), provided().values().stream())
                .toList();
    }

    public Set<String> unsupported() {
        return unsupported;
    }

    public Builtin find(String name) {
        Builtin builtin = (extras.names().contains(name) ? provided() : own).get(name);
        if (builtin != null) {
            return builtin;
        } else if (extras.names().contains(name)) {
            throw new EvaluationFailure("the " + kind + " '" + name + "' needs weir-bloblang-extras on the class path");
        } else if (unsupported.contains(name)) {
            throw new EvaluationFailure("the Benthos " + kind + " '" + name + "' is unsupported");
        }
        Set<String> known = new TreeSet<>(own.keySet());
        known.addAll(extras.names());
        throw new EvaluationFailure("unknown " + kind + " '" + name + "'" + Spelling.suggestion(name, known));
    }
}
