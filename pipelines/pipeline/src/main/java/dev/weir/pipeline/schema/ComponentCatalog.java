package dev.weir.pipeline.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The components that a config may use. */
public final class ComponentCatalog {
    /** Components that are loaded together, once a config names one of them. */
    public record Family(Predicate<String> mayDeclare, Supplier<List<ComponentSpec>> components) {}

    private final Map<ComponentKind, SortedMap<String, ComponentSpec>> byKind = new EnumMap<>(ComponentKind.class);
    private final List<Family> unloaded;

    public ComponentCatalog(List<ComponentSpec> declarations, List<Family> families) {
        this.unloaded = new ArrayList<>(families);
        for (ComponentKind kind : List.of(ComponentKind.INPUT, ComponentKind.PROCESSOR, ComponentKind.OUTPUT)) {
            String doc = "Uses the %s that has this `label` in `%s`.".formatted(kind.word(), kind.resourcesField());
            add(new ComponentSpec(kind, "resource", doc, new ReferenceShape(kind)));
        }
        declarations.forEach(this::add);
    }

    /** By name, in alphabetical order. It loads every family. */
    public SortedMap<String, ComponentSpec> of(ComponentKind kind) {
        load(family -> true);
        return loaded(kind);
    }

    Optional<ComponentSpec> find(ComponentKind kind, String name) {
        load(family -> family.mayDeclare().test(name));
        return Optional.ofNullable(loaded(kind).get(name));
    }

    private void load(Predicate<Family> wanted) {
        List<Family> families = unloaded.stream().filter(wanted).toList();
        unloaded.removeIf(wanted);
        families.forEach(family -> family.components().get().forEach(this::add));
    }

    private SortedMap<String, ComponentSpec> loaded(ComponentKind kind) {
        return byKind.computeIfAbsent(kind, unused -> new TreeMap<>());
    }

    static boolean benthosHas(ComponentKind kind, String name) {
        return linesOf("benthos-" + kind.word() + ".txt").contains(name);
    }

    /** The nearest thing that Weir has, as a sentence to follow another, or nothing. */
    static String adviceFor(ComponentKind kind, String name) {
        return linesOf("substitutes.txt").stream()
                .map(line -> line.split(" +", 3))
                .filter(parts -> parts[0].equals(kind.word()) && name.matches(parts[1]))
                .map(parts -> ". " + parts[2])
                .findFirst()
                .orElse("");
    }

    private static List<String> linesOf(String resource) {
        try (InputStream in = ComponentCatalog.class.getResourceAsStream(resource)) {
            return new String(requireNonNull(in).readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** False, with nothing changed, if there is a component of that name. */
    public boolean addTemplate(ComponentSpec declaration) {
        return find(declaration.kind(), declaration.name()).isEmpty()
                && loaded(declaration.kind()).put(declaration.name(), declaration) == null;
    }

    private void add(ComponentSpec declaration) {
        if (loaded(declaration.kind()).putIfAbsent(declaration.name(), declaration) != null) {
            throw new IllegalStateException("Two providers declare the %s '%s'"
                    .formatted(declaration.kind().word(), declaration.name()));
        }
    }
}
