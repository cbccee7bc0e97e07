package dev.weir.connectors.metadata;

import dev.weir.bloblang.Regex;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Benthos's blocks that pick metadata, or headers, by name. Only a rule that singles them out picks {@link CredentialMetadata}. */
public final class MetadataFilter {
    private static final Type<List<String>> STRINGS = Type.listOf(Type.string());
    private static final Field<List<String>> PREFIXES =
            Field.withDefault("include_prefixes", STRINGS, "[]", "Names that start with one of these.");
    private static final Field<List<Regex>> PATTERNS =
            Field.withDefault("include_patterns", Type.listOf(Type.regex()), "[]", "Names that match one of these.");
    private static final Field<List<String>> EXCLUDED =
            Field.withDefault("exclude_prefixes", STRINGS, "[]", "All but the names that start with one of these.");

    private static final MetadataFilter NONE = new MetadataFilter(name -> false, name -> false);

    /** Every name, which singles out no credential. */
    public static final MetadataFilter ALL = new MetadataFilter(name -> true, name -> false);

    /** Empty if it picks no name at all, so that the metadata need not be looked at. */
    public static final Type<Optional<MetadataFilter>> INCLUDING =
            Type.block(PREFIXES, PATTERNS).convert(MetadataFilter::included);

    public static final Type<MetadataFilter> EXCLUDING = Type.block(EXCLUDED)
            .convert(config -> new MetadataFilter(
                    name -> config.get(EXCLUDED).stream().noneMatch(name::startsWith), name -> false));

    private final Predicate<String> picks;
    private final Predicate<String> singlesOut;

    private MetadataFilter(Predicate<String> picks, Predicate<String> singlesOut) {
        this.picks = picks;
        this.singlesOut = singlesOut;
    }

    /** A field that picks no name by default. */
    public static Field<MetadataFilter> including(String name, String doc) {
        return Field.withDefault(name, INCLUDING.convert(filter -> filter.orElse(NONE)), "{}", doc);
    }

    /** For names that are not yet metadata. Outputs use {@link #forEach}. */
    public boolean matches(String name) {
        return picks.test(name);
    }

    /** Gives the action each entry of the message's metadata that is to be copied. */
    public void forEach(Message message, BiConsumer<String, Object> action) {
        message.metadata().forEach((name, value) -> {
            if (picks.test(name) && (!CredentialMetadata.include(message, name, value) || singlesOut.test(name))) {
                action.accept(name, value);
            }
        });
    }

    /** Other letters and digits in the same shape. A rule that takes this too, as {@code [A-Za-z-]+} does, means no name in particular. */
    private static String lookalikeOf(String name) {
        StringBuilder other = new StringBuilder();
        name.chars()
                .map(c -> Character.isDigit(c)
                        ? c ^ 1
                        : Character.isUpperCase(c)
                                ? (c == 'Q' ? 'Z' : 'Q')
                                : Character.isLetter(c) ? (c == 'q' ? 'z' : 'q') : c)
                .forEach(other::appendCodePoint);
        return other.toString();
    }

    private static Optional<MetadataFilter> included(Config config) {
        List<Predicate<String>> rules = new ArrayList<>();
        config.get(PREFIXES).forEach(prefix -> rules.add(name -> name.startsWith(prefix)));
        config.get(PATTERNS).forEach(pattern -> rules.add(pattern::isFoundIn));
        Predicate<String> singlesOut =
                name -> rules.stream().anyMatch(rule -> rule.test(name) && !rule.test(lookalikeOf(name)));
        return rules.stream().reduce(Predicate::or).map(picks -> new MetadataFilter(picks, singlesOut));
    }
}
