package dev.weir.connectors.http;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.function.Predicate;

/** Benthos's block that picks names by prefix or pattern. It picks none by default. */
final class HeaderFilter {
    private static final Field<List<String>> PREFIXES = Field.withDefault(
            "include_prefixes", Type.listOf(Type.string()), "[]", "Names that start with one of these.");
    private static final Field<List<Pattern>> PATTERNS = Field.withDefault(
            "include_patterns",
            Type.listOf(Type.string().convert(HeaderFilter::compile)),
            "[]",
            "Names that match one of these.");

    private HeaderFilter() {}

    static Field<Predicate<String>> including(String name, String doc) {
        return Field.withDefault(name, Type.block(PREFIXES, PATTERNS).convert(HeaderFilter::read), "{}", doc);
    }

    private static Pattern compile(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException failure) {
            throw new IllegalArgumentException(failure.getMessage());
        }
    }

    private static Predicate<String> read(Config config) {
        return name -> config.get(PREFIXES).stream().anyMatch(name::startsWith)
                || config.get(PATTERNS).stream()
                        .anyMatch(pattern -> pattern.matcher(name).find());
    }
}
