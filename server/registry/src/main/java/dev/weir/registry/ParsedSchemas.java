package dev.weir.registry;

import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.parser.SchemaParser;
import java.util.HashMap;
import java.util.Map;

/** Parses schemas with their references, and remembers the last few. Use it under the store's lock. */
final class ParsedSchemas {
    /** Of the texts. Parsed, they take about twenty times as much. */
    private static final long MAX_CHARS = 1 << 20;

    private final Map<SchemaText, ParsedSchema> cache = new HashMap<>();
    private long chars;

    /** Throws {@link InvalidSchema}. One with references is not remembered, since a version can be deleted and its number used again. */
    ParsedSchema parse(SchemaText schema, RegistryState state) {
        ParsedSchema known = cache.get(schema);
        if (known != null) {
            return known;
        }
        ParsedSchema parsed = SchemaParser.parse(
                schema,
                reference -> state.version(reference.subject(), reference.version())
                        .orElseThrow(
                                () -> new InvalidSchema("The schema refers to " + reference + ", which does not exist"))
                        .schema());
        if (schema.references().isEmpty()) {
            if (chars > MAX_CHARS) {
                cache.clear();
                chars = 0;
            }
            chars += schema.text().length() + 100;
            cache.put(schema, parsed);
        }
        return parsed;
    }
}
