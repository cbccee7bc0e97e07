package dev.weir.schemas.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaLimits;
import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.avro.AvroSchema;
import dev.weir.schemas.json.JsonSchema;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Each method throws {@link InvalidSchema}, and passes on whatever the source of references throws. */
public final class SchemaParser {
    private final SchemaFormat format;
    private final Function<SchemaReference, SchemaText> source;

    /** By name, each after those that it needs. */
    private final Map<String, String> texts = new LinkedHashMap<>();

    private final Set<SchemaReference> seen = new HashSet<>();
    private final Set<SchemaReference> unfinished = new HashSet<>();
    private long referencedChars;

    private SchemaParser(SchemaFormat format, Function<SchemaReference, SchemaText> source) {
        this.format = format;
        this.source = source;
    }

    public static ParsedSchema parse(SchemaFormat format, String text) {
        return parse(format, text, Map.of());
    }

    public static ParsedSchema parse(SchemaText schema, Function<SchemaReference, SchemaText> source) {
        checkSize(schema.text());
        SchemaParser parser = new SchemaParser(schema.format(), source);
        parser.collect(schema);
        return parse(schema.format(), schema.text(), parser.texts);
    }

    /** The references are texts by name. For Avro each must come after those that it needs. */
    public static ParsedSchema parse(SchemaFormat format, String text, Map<String, String> references) {
        checkSize(text);
        Map<String, String> others = new LinkedHashMap<>(references);
        others.replaceAll((name, other) -> withoutByteOrderMark(other));
        try {
            return switch (format) {
                case AVRO -> AvroSchema.parse(withoutByteOrderMark(text), others);
                case PROTOBUF -> ProtobufSchema.parse(withoutByteOrderMark(text), others);
                case JSON -> JsonSchema.parse(withoutByteOrderMark(text), others);
            };
        } catch (StackOverflowError recursion) {
            // The libraries recurse before there is anything to measure.
            throw SchemaLimits.tooDeep();
        }
    }

    private static String withoutByteOrderMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static void checkSize(String text) {
        if (text.isBlank()) {
            throw new InvalidSchema("The schema is empty");
        } else if (text.length() > SchemaLimits.MAX_BYTES || text.getBytes(UTF_8).length > SchemaLimits.MAX_BYTES) {
            throw new InvalidSchema("The schema is larger than " + SchemaLimits.MAX_BYTES + " bytes");
        }
    }

    /** Where one name is given to two versions, the reference that is nearer to the root counts. */
    private void collect(SchemaText schema) {
        SchemaLimits.checkDepth(unfinished.size());
        Map<String, String> own = new HashMap<>();
        for (SchemaReference reference : schema.references()) {
            if (unfinished.contains(reference)) {
                throw new InvalidSchema("The references form a cycle through " + reference);
            } else if (seen.add(reference)) {
                SchemaText referenced = fetch(reference);
                unfinished.add(reference);
                collect(referenced);
                unfinished.remove(reference);
                texts.putIfAbsent(reference.name(), referenced.text());
                own.put(reference.name(), referenced.text());
            }
        }
        texts.putAll(own);
    }

    private SchemaText fetch(SchemaReference reference) {
        if (seen.size() > SchemaLimits.MAX_REFERENCES) {
            throw new InvalidSchema("The schema has more than " + SchemaLimits.MAX_REFERENCES + " references");
        }
        SchemaText referenced = source.apply(reference);
        referencedChars += referenced.text().length();
        if (referenced.format() != format) {
            throw new InvalidSchema(
                    "A schema in " + format + " cannot refer to " + reference + ", which is in " + referenced.format());
        } else if (referencedChars > SchemaLimits.MAX_REFERENCED_CHARS) {
            throw new InvalidSchema(
                    "The schema's references have more than " + SchemaLimits.MAX_REFERENCED_CHARS + " characters");
        }
        return referenced;
    }
}
