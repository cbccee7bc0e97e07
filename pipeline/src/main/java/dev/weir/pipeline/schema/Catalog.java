package dev.weir.pipeline.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The components that a config may use. */
public final class Catalog {
    private final Map<Kind, SortedMap<String, Declaration>> byKind = new EnumMap<>(Kind.class);

    public Catalog(List<Declaration> declarations) {
        for (Kind kind : List.of(Kind.INPUT, Kind.PROCESSOR, Kind.OUTPUT)) {
            String doc = "Uses the %s that has this `label` in `%s`.".formatted(kind.word(), kind.resourcesField());
            add(new Declaration(kind, "resource", doc, new ReferenceShape(kind)));
        }
        declarations.forEach(this::add);
    }

    /** By name, in alphabetical order. */
    public SortedMap<String, Declaration> of(Kind kind) {
        return byKind.computeIfAbsent(kind, unused -> new TreeMap<>());
    }

    static boolean benthosHas(Kind kind, String name) {
        try (InputStream in = Catalog.class.getResourceAsStream("benthos-" + kind.word() + ".txt")) {
            return new String(requireNonNull(in).readAllBytes(), UTF_8).lines().anyMatch(name::equals);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(Declaration declaration) {
        if (of(declaration.kind()).putIfAbsent(declaration.name(), declaration) != null) {
            throw new IllegalStateException("Two providers declare the %s '%s'"
                    .formatted(declaration.kind().word(), declaration.name()));
        }
    }
}
