package dev.weir.schemas.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaLimits;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** An Avro schema, parsed by Avro's library. */
public final class AvroSchema implements ParsedSchema {
    /** Avro's own rule for names, but with the hyphens that Debezium and Connect put into namespaces. */
    private static final NameValidator NAMES = new NameValidator() {
        @Override
        public Result validate(@Nullable String name) {
            return UTF_VALIDATOR.validate(name == null ? null : name.replace('-', '_'));
        }
    };

    private final Schema schema;
    private final List<Schema> referenced;
    private volatile @Nullable String wholeText;

    private AvroSchema(Schema schema, List<Schema> referenced) {
        new Expansion().sizeOf(schema, 0);
        this.schema = schema;
        this.referenced = referenced;
    }

    /** For a schema that the library has parsed already, such as that of a container file. Throws {@link InvalidSchema}. */
    public static AvroSchema of(Schema schema) {
        return new AvroSchema(schema, List.of());
    }

    /** Like Confluent's registry it lets a default have the wrong type, since many schemas in use do. */
    public static ParsedSchema parse(String text, Map<String, String> references) {
        Schema.Parser parser = new Schema.Parser(NAMES).setValidateDefaults(false);
        try {
            references.values().stream().distinct().forEach(parser::parse);
            List<Schema> referenced = List.copyOf(parser.getTypes().values());
            return new AvroSchema(parser.parse(text), referenced);
        } catch (InvalidSchema beyondLimit) {
            throw beyondLimit;
        } catch (RuntimeException malformed) {
            if (malformed.getCause() instanceof JsonProcessingException) {
                ExactJson.readSchema(text);
            }
            throw new InvalidSchema("The schema is not valid Avro: " + malformed.getMessage());
        }
    }

    public Schema schema() {
        return schema;
    }

    /** With the types of its references written out. It is the same string each time, so it is cheap as a key. */
    public String wholeText() {
        String text = wholeText;
        if (text == null) {
            text = schema.toString();
            wholeText = text;
        }
        return text;
    }

    @Override
    public SchemaFormat format() {
        return SchemaFormat.AVRO;
    }

    @Override
    @SuppressWarnings("deprecation") // Nothing else leaves the referenced types as names.
    public String canonicalText() {
        return schema.toString(referenced, false);
    }

    @Override
    public String normalizedText() {
        // Avro writes its own attributes in a fixed order, and all others in the order in which it read them.
        Schema.Parser parser =
                new Schema.Parser(NAMES).setValidateDefaults(false).addTypes(referenced);
        String sorted = ExactJson.sorted(ExactJson.readSchema(canonicalText())).toString();
        return new AvroSchema(parser.parse(sorted), referenced).canonicalText();
    }

    @Override
    public AvroCodec codec(JsonForm form) {
        return new AvroCodec(schema, form);
    }

    static List<Schema> partsOf(Schema type) {
        return switch (type.getType()) {
            case RECORD -> type.getFields().stream().map(Schema.Field::schema).toList();
            case UNION -> type.getTypes();
            case ARRAY -> List.of(type.getElementType());
            case MAP -> List.of(type.getValueType());
            default -> List.of();
        };
    }

    /** A few lines can double a type forty times, and checks of compatibility would report a fault in each copy. */
    private static final class Expansion {
        private final IdentityHashMap<Schema, Integer> sizes = new IdentityHashMap<>();

        int sizeOf(Schema type, int depth) {
            Integer known = sizes.putIfAbsent(type, 1);
            if (known != null) {
                return known;
            }
            SchemaLimits.checkDepth(depth);
            int size = 1;
            for (Schema part : partsOf(type)) {
                size += sizeOf(part, type.isUnion() ? depth : depth + 1);
                if (size > SchemaLimits.MAX_EXPANDED_TYPES) {
                    throw new InvalidSchema(
                            "With each named type written out where it is used, the schema has more than "
                                    + SchemaLimits.MAX_EXPANDED_TYPES + " types");
                }
            }
            sizes.put(type, size);
            return size;
        }
    }
}
