package dev.weir.connectors.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bson.BSONException;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.json.JsonMode;
import org.bson.json.JsonParseException;
import org.bson.json.JsonWriterSettings;
import org.jspecify.annotations.Nullable;

/** Converts between Bloblang's values and BSON, by way of MongoDB's extended JSON. */
final class ExtendedJson {
    private static final int MOST_DOCUMENT_BYTES = 16 << 20;
    private static final JsonWriterSettings CANONICAL =
            JsonWriterSettings.builder().outputMode(JsonMode.EXTENDED).build();
    private static final JsonWriterSettings RELAXED =
            JsonWriterSettings.builder().outputMode(JsonMode.RELAXED).build();

    private ExtendedJson() {}

    /**
     * @param value an object, or the text of one, which keeps the order of its fields
     * @throws IllegalArgumentException if it is not a document that the server can store
     */
    static RawBsonDocument documentOf(Field<?> field, @Nullable Object value) {
        if (!(parsed(value) instanceof Map)) {
            throw new IllegalArgumentException(field.name() + " must give an object");
        }
        RawBsonDocument document = read(field, value, RawBsonDocument::parse);
        if (document.getByteBuffer().remaining() > MOST_DOCUMENT_BYTES) {
            throw new IllegalArgumentException(field.name() + " gives more than MongoDB's 16 MiB");
        }
        return document;
    }

    static boolean isArray(@Nullable Object value) {
        return parsed(value) instanceof List;
    }

    /** As {@link #documentOf}, for the stages of a pipeline. */
    static List<BsonDocument> stagesOf(Field<?> field, @Nullable Object value) {
        if (!(parsed(value) instanceof List<?> stages) || !stages.stream().allMatch(Map.class::isInstance)) {
            throw new IllegalArgumentException(field.name() + " must give an array of objects");
        } else if (value instanceof List
                && stages.stream()
                        .anyMatch(stage -> ((Map<?, ?>) stage).get("$sort") instanceof Map<?, ?> by && by.size() > 1)) {
            throw new IllegalArgumentException(
                    "a mapping's objects have no order, which a $sort by several fields needs; let " + field.name()
                            + " give the stages as a string of JSON");
        }
        return read(field, value, BsonArray::parse).stream()
                .map(BsonValue::asDocument)
                .toList();
    }

    /** Each timestamp in the value becomes a date, as it does in the query of Benthos's input. Otherwise it would be text. */
    static @Nullable Object withDates(@Nullable Object value) {
        if (value instanceof ZonedDateTime time) {
            return Map.of("$date", time.toInstant().toEpochMilli());
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(ExtendedJson::withDates).toList();
        } else if (value instanceof Map<?, ?> fields) {
            Map<Object, @Nullable Object> converted = new HashMap<>();
            fields.forEach((name, field) -> converted.put(name, withDates(field)));
            return converted;
        }
        return value;
    }

    /** Without the spaces that the driver puts after each colon and comma. */
    static byte[] bytesOf(BsonDocument document, Config config) {
        byte[] json = document.toJson(config.get(MongoFields.MARSHAL_MODE).equals("canonical") ? CANONICAL : RELAXED)
                .getBytes(UTF_8);
        int length = 0;
        boolean inString = false;
        for (int at = 0; at < json.length; at++) {
            byte next = json[at];
            inString ^= next == '"';
            if (inString || next != ' ') {
                json[length++] = next;
            }
            if (next == '\\') {
                json[length++] = json[++at];
            }
        }
        return Arrays.copyOf(json, length);
    }

    /** The driver's own parser would take a shell's syntax, and ignore whatever follows the first document. */
    private static @Nullable Object parsed(@Nullable Object value) {
        return value instanceof String || value instanceof byte[] ? Json.parse(Json.toBytes(value)) : value;
    }

    private static <T> T read(Field<?> field, @Nullable Object value, Function<String, T> parser) {
        try {
            return parser.apply(new String(Json.toBytes(value), UTF_8));
        } catch (JsonParseException | BSONException | IllegalArgumentException e) {
            throw new IllegalArgumentException(field.name() + " gives what BSON cannot hold: " + e.getMessage(), e);
        }
    }
}
