package dev.weir.channel;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.jspecify.annotations.Nullable;

/** Records as JSON objects, with their components' names in snake case. Reading passes over fields that it does not know. */
public final class RecordFields {
    private static final JsonFactory JSON = new JsonFactory();

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<RecordComponent> parts = List.of(type.getRecordComponents());
            return new Shape(
                    parts,
                    parts.stream()
                            .map(part ->
                                    part.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT))
                            .toList());
        }
    };

    private record Shape(List<RecordComponent> parts, List<String> names) {}

    private RecordFields() {}

    /** The components, in order. */
    public static Map<String, @Nullable Object> of(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        Shape shape = SHAPES.get(record.getClass());
        try {
            for (int at = 0; at < shape.parts().size(); at++) {
                fields.put(
                        shape.names().get(at),
                        shape.parts().get(at).getAccessor().invoke(record));
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(record.getClass() + " must be public", e);
        }
        return fields;
    }

    public static String toJson(Record record) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            write(record, out);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private static void write(@Nullable Object value, JsonGenerator out) throws IOException {
        if (value instanceof Record record) {
            out.writeStartObject();
            for (Map.Entry<String, @Nullable Object> field : of(record).entrySet()) {
                out.writeFieldName(field.getKey());
                write(field.getValue(), out);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            for (Object item : items) {
                write(item, out);
            }
            out.writeEndArray();
        } else {
            out.writeObject(value);
        }
    }

    /** Throws {@link InvalidRequestException}, also for a missing field that is not nullable. */
    public static <T extends Record> T fromJson(String json, Class<T> type) {
        try (JsonParser in = JSON.createParser(json)) {
            in.nextToken();
            return type.cast(read(in, type));
        } catch (IOException e) {
            String reason = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw new InvalidRequestException("The call's JSON cannot be used: " + reason);
        }
    }

    private static Object read(JsonParser in, Type type) throws IOException {
        if (type instanceof ParameterizedType list) {
            expect(in, JsonToken.START_ARRAY, "an array");
            List<Object> items = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(in, list.getActualTypeArguments()[0]));
            }
            return List.copyOf(items);
        } else if (type == String.class) {
            expect(in, JsonToken.VALUE_STRING, "a string");
            return in.getText();
        } else if (type == Boolean.class) {
            return in.getBooleanValue();
        } else if (type instanceof Class<?> record && record.isRecord()) {
            return readRecord(in, record);
        }
        expect(in, JsonToken.VALUE_NUMBER_INT, "a whole number");
        return type == long.class ? (Object) in.getLongValue() : (Object) in.getIntValue();
    }

    private static Object readRecord(JsonParser in, Class<?> type) throws IOException {
        expect(in, JsonToken.START_OBJECT, "an object");
        List<RecordComponent> parts = SHAPES.get(type).parts();
        List<String> names = SHAPES.get(type).names();
        Object[] values = new Object[parts.size()];
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            int at = names.indexOf(in.currentName());
            if (in.nextToken() != JsonToken.VALUE_NULL && at >= 0) {
                values[at] = read(in, parts.get(at).getGenericType());
            } else {
                in.skipChildren();
            }
        }
        for (int at = 0; at < parts.size(); at++) {
            if (values[at] == null && !parts.get(at).getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                throw new IOException("'" + names.get(at) + "' is missing");
            }
        }
        try {
            return type.getDeclaredConstructor(
                            parts.stream().map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(type + " must be public", e);
        }
    }

    private static void expect(JsonParser in, JsonToken token, String what) throws IOException {
        if (in.currentToken() != token) {
            throw new IOException(
                    "expected " + what + (in.currentName() == null ? "" : " in '" + in.currentName() + "'"));
        }
    }
}
