package dev.weir.console.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.channel.RecordFields;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object to send. Its values are null, strings, booleans, numbers, collections, maps, public records and further objects. */
final class JsonObject {
    static final JsonFactory FACTORY = new JsonFactory();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    static JsonObject of(String name, @Nullable Object value) {
        return new JsonObject().and(name, value);
    }

    static JsonObject of(Record record) {
        JsonObject object = new JsonObject();
        object.fields.putAll(RecordFields.of(record));
        return object;
    }

    JsonObject and(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    String text() {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(this, out);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value instanceof JsonObject object) {
            write(object.fields, out);
        } else if (value instanceof Record record) {
            write(RecordFields.of(record), out);
        } else if (value instanceof Map<?, ?> map) {
            out.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                out.writeFieldName(String.valueOf(field.getKey()));
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(item, out);
            }
            out.writeEndArray();
        } else if (value instanceof Double number) {
            out.writeObject(number.isNaN() ? null : Math.rint(number * 1000) / 1000);
        } else {
            out.writeObject(value);
        }
    }
}
