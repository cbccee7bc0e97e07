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
public final class ComponentCatalog {
    private final Map<ComponentKind, SortedMap<String, ComponentSpec>> byKind = new EnumMap<>(ComponentKind.class);

    public ComponentCatalog(List<ComponentSpec> declarations) {
        for (ComponentKind kind : List.of(ComponentKind.INPUT, ComponentKind.PROCESSOR, ComponentKind.OUTPUT)) {
            String doc = "Uses the %s that has this `label` in `%s`.".formatted(kind.word(), kind.resourcesField());
            add(new ComponentSpec(kind, "resource", doc, new ReferenceShape(kind)));
        }
        declarations.forEach(this::add);
    }

    /** By name, in alphabetical order. */
    public SortedMap<String, ComponentSpec> of(ComponentKind kind) {
        return byKind.computeIfAbsent(kind, unused -> new TreeMap<>());
    }

    static boolean benthosHas(ComponentKind kind, String name) {
        try (InputStream in = ComponentCatalog.class.getResourceAsStream("benthos-" + kind.word() + ".txt")) {
            return new String(requireNonNull(in).readAllBytes(), UTF_8).lines().anyMatch(name::equals);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void add(ComponentSpec declaration) {
        if (of(declaration.kind()).putIfAbsent(declaration.name(), declaration) != null) {
            throw new IllegalStateException("Two providers declare the %s '%s'"
                    .formatted(declaration.kind().word(), declaration.name()));
        }
    }
}
