package dev.weir.bloblang.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON as Go does: sorted keys, its float format, and bytes in base64. */
public final class JsonWriter {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .disable(JsonWriteFeature.WRITE_HEX_UPPER_CASE)
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();
    private static final Separators SEPARATORS = Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");

    private JsonWriter() {}

    public static byte[] compact(@Nullable Object value) {
        return compact(value, Limits.MAX_JSON_BYTES);
    }

    static byte[] compact(@Nullable Object value, long mostBytes) {
        return document(value, null, mostBytes);
    }

    public static byte[] indented(@Nullable Object value, String indent) {
        DefaultIndenter indenter = new DefaultIndenter(indent, "\n");
        return document(
                value,
                new DefaultPrettyPrinter(SEPARATORS)
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter),
                Limits.MAX_JSON_BYTES);
    }

    private static byte[] document(@Nullable Object value, @Nullable DefaultPrettyPrinter printer, long mostBytes) {
        // The generator buffers, so a small document arrives in one write that sizes the array.
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(0) {
            @Override
            public synchronized void write(byte[] chunk, int offset, int length) {
                if ((long) count + length > mostBytes) {
                    throw new Failure("cannot write JSON of more than " + mostBytes + " bytes");
                }
                super.write(chunk, offset, length);
            }
        };
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            out.setPrettyPrinter(printer);
            write(out, value, 0);
        } catch (IOException e) {
            throw new Failure("cannot write JSON: " + e.getMessage());
        }
        return bytes.toByteArray();
    }

    private static void write(JsonGenerator out, @Nullable Object value, int depth) throws IOException {
        if (value instanceof String text) {
            out.writeString(text);
        } else if (value instanceof Long number) {
            out.writeNumber(number.longValue());
        } else if (value instanceof Double number) {
            out.writeNumber(Floats.json(number));
        } else if (value instanceof Boolean bool) {
            out.writeBoolean(bool);
        } else if (Values.isAbsent(value)) {
            out.writeNull();
        } else if (value instanceof Number number) {
            out.writeNumber(number.toString());
        } else if (value instanceof byte[] bytes) {
            out.writeBinary(bytes);
        } else if (value instanceof ZonedDateTime) {
            out.writeString(Values.toText(value));
        } else {
            writeContainer(out, value, depth);
        }
    }

    private static void writeContainer(JsonGenerator out, @Nullable Object value, int depth) throws IOException {
        if (depth == Limits.MAX_DEPTH) {
            throw new Failure("cannot write JSON that is nested more than " + Limits.MAX_DEPTH + " deep");
        } else if (value instanceof Map) {
            Map<String, @Nullable Object> object = Values.object(value);
            out.writeStartObject();
            for (String key : Comparison.sortedKeys(object)) {
                out.writeFieldName(key);
                write(out, object.get(key), depth + 1);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> array) {
            out.writeStartArray();
            for (Object element : array) {
                write(out, element, depth + 1);
            }
            out.writeEndArray();
        } else {
            throw new Failure("cannot write a " + Values.typeOf(value) + " as JSON");
        }
    }
}
