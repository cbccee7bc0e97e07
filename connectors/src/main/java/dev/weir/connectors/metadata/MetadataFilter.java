package dev.weir.connectors.metadata;

import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Benthos's blocks that pick metadata, or headers, by name. */
public final class MetadataFilter {
    private static final Type<List<String>> STRINGS = Type.listOf(Type.string());
    private static final Field<List<String>> PREFIXES =
            Field.withDefault("include_prefixes", STRINGS, "[]", "Names that start with one of these.");
    private static final Field<List<Regex>> PATTERNS =
            Field.withDefault("include_patterns", Type.listOf(Type.regex()), "[]", "Names that match one of these.");
    private static final Field<List<String>> EXCLUDED =
            Field.withDefault("exclude_prefixes", STRINGS, "[]", "All but the names that start with one of these.");

    /** Empty if it picks no name at all, so that the metadata need not be looked at. */
    public static final Type<Optional<Predicate<String>>> INCLUDING =
            Type.block(PREFIXES, PATTERNS).convert(MetadataFilter::included);

    public static final Type<Predicate<String>> EXCLUDING = Type.block(EXCLUDED)
            .convert(config -> name -> config.get(EXCLUDED).stream().noneMatch(name::startsWith));

    private MetadataFilter() {}

    /** A field that picks no name by default. */
    public static Field<Predicate<String>> including(String name, String doc) {
        return Field.withDefault(name, INCLUDING.convert(filter -> filter.orElse(unused -> false)), "{}", doc);
    }

    private static Optional<Predicate<String>> included(Config config) {
        List<String> prefixes = config.get(PREFIXES);
        List<Regex> patterns = config.get(PATTERNS);
        return prefixes.isEmpty() && patterns.isEmpty()
                ? Optional.empty()
                : Optional.of(name -> prefixes.stream().anyMatch(name::startsWith)
                        || patterns.stream().anyMatch(pattern -> pattern.isFoundIn(name)));
    }
}
