package dev.weir.bloblang.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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

    /** What Go spells otherwise than the generator, after what only looks like it: a backslash and a whole pair. */
    private static final Pattern RESPELLED = Pattern.compile(
            "\\\\\\\\|\\\\ud[89ab]..\\\\ud[c-f]..|(?<half>\\\\ud[89a-f]..)|(?<separator>[\\u2028\\u2029])|(?<html>[<>&])");

    private final JsonGenerator out;
    private final boolean escapesHtml;
    private boolean needsRespelling;

    private JsonWriter(JsonGenerator out, boolean escapesHtml) {
        this.escapesHtml = escapesHtml;
        this.out = out;
    }

    public static byte[] compact(@Nullable Object value) {
        return compact(value, MappingLimits.MAX_JSON_BYTES);
    }

    static byte[] compact(@Nullable Object value, long mostBytes) {
        return document(value, null, false, mostBytes);
    }

    /** On one line if the indent is empty. */
    public static byte[] formatted(@Nullable Object value, String indent, boolean escapesHtml) {
        DefaultPrettyPrinter printer = null;
        if (!indent.isEmpty()) {
            MemoryBudget.current().require(32.0 * indent.length());
            DefaultIndenter indenter = new DefaultIndenter(Utf8.toValid(indent), "\n");
            printer = new DefaultPrettyPrinter(SEPARATORS)
                    .withObjectIndenter(indenter)
                    .withArrayIndenter(indenter);
        }
        return document(value, printer, escapesHtml, MemoryBudget.LIMIT);
    }

    private static byte[] document(
            @Nullable Object value, @Nullable DefaultPrettyPrinter printer, boolean escapesHtml, long mostBytes) {
        try (MemoryBudget budget = MemoryBudget.open(MappingLimits.MAX_JSON_BYTES)) {
            Chunks bytes = new Chunks(budget, mostBytes);
            JsonWriter writer;
            try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
                writer = new JsonWriter(out.setPrettyPrinter(printer), escapesHtml);
                writer.write(value, 0);
            }
            return writer.needsRespelling
                    ? writer.respelled(new String(bytes.joined(), UTF_8), budget)
                    : bytes.joined();
        } catch (IOException e) {
            throw new EvaluationFailure("cannot write JSON: " + e.getMessage());
        }
    }

    /** Go writes U+FFFD for a byte that is not UTF-8, and escapes the two line separators that JavaScript minds. */
    private byte[] respelled(String json, MemoryBudget budget) {
        budget.require(json.length());
        StringBuilder out = new StringBuilder(json.length());
        Matcher found = RESPELLED.matcher(json);
        while (found.find()) {
            found.appendReplacement(out, "");
            budget.require(out.length());
            if (found.group("separator") != null || (escapesHtml && found.group("html") != null)) {
                out.append("\\u")
                        .append(HexFormat.of().toHexDigits(found.group().charAt(0)));
            } else {
                out.append(found.group("half") == null ? found.group() : "\\ufffd");
            }
        }
        return found.appendTail(out).toString().getBytes(UTF_8);
    }

    private String noted(String text) {
        needsRespelling |= !Utf8.isValid(text) || text.indexOf('\u2028') >= 0 || text.indexOf('\u2029') >= 0;
        needsRespelling |= escapesHtml && (text.indexOf('<') >= 0 || text.indexOf('>') >= 0 || text.indexOf('&') >= 0);
        return text;
    }

    private void write(@Nullable Object value, int depth) throws IOException {
        if (value instanceof String text) {
            out.writeString(noted(text));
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
            writeContainer(value, depth);
        }
    }

    private void writeContainer(@Nullable Object value, int depth) throws IOException {
        if (depth == MappingLimits.MAX_DEPTH) {
            throw new EvaluationFailure(
                    "cannot write JSON that is nested more than " + MappingLimits.MAX_DEPTH + " deep");
        } else if (value instanceof Map) {
            @Nullable Object[] fields = SmallObject.sortedFields(Values.object(value));
            out.writeStartObject();
            for (int at = 0; at < fields.length; at += 2) {
                out.writeFieldName(noted((String) requireNonNull(fields[at])));
                write(fields[at + 1], depth + 1);
            }
            out.writeEndObject();
        } else if (value instanceof List<?> array) {
            out.writeStartArray();
            for (Object element : array) {
                write(element, depth + 1);
            }
            out.writeEndArray();
        } else {
            throw new EvaluationFailure("cannot write a " + Values.typeOf(value) + " as JSON");
        }
    }

    /** Collects what the generator has buffered. Unlike one array that doubles, it takes no more than it holds. */
    private static final class Chunks extends OutputStream {
        private final List<byte[]> chunks = new ArrayList<>(1);
        private final MemoryBudget budget;
        private final long mostBytes;
        private int size;

        Chunks(MemoryBudget budget, long mostBytes) {
            this.budget = budget;
            this.mostBytes = mostBytes;
        }

        @Override
        public void write(int next) {
            write(new byte[] {(byte) next}, 0, 1);
        }

        @Override
        public void write(byte[] chunk, int offset, int length) {
            if ((long) size + length > mostBytes) {
                throw new EvaluationFailure("cannot write JSON of more than " + mostBytes + " bytes");
            }
            budget.charge(length);
            chunks.add(Arrays.copyOfRange(chunk, offset, offset + length));
            size += length;
        }

        byte[] joined() {
            if (chunks.size() == 1) {
                return chunks.get(0);
            }
            ByteBuffer joined = ByteBuffer.allocate(size);
            chunks.forEach(joined::put);
            chunks.clear();
            return joined.array();
        }
    }
}
