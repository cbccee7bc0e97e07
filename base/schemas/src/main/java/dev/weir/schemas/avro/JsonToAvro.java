package dev.weir.schemas.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.internal.Accessor;

/** Converts one document. A value that its type cannot hold exactly is refused, except that a float or a double is the nearest. */
final class JsonToAvro {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    /** Trying the branches of unions within unions can take exponential time. */
    private static final int STEPS_PER_BYTE = 200;

    private final Output bytes = new Output();
    private final BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    private final JsonForm form;
    private final long maxSizeWithDefaults;
    private long stepsLeft;
    private long defaultValues;

    /** Above zero within a default, which is written as Avro's specification says, whatever the form. */
    private int defaultDepth;

    private JsonToAvro(JsonForm form, int jsonBytes) {
        this.form = form;
        stepsLeft = 100_000 + (long) STEPS_PER_BYTE * jsonBytes;
        maxSizeWithDefaults = Math.min(1 << 30, (16 << 20) + 256L * jsonBytes);
    }

    static byte[] convert(AvroType type, byte[] json, JsonForm form) {
        JsonToAvro converter = new JsonToAvro(form, json.length);
        try {
            converter.value(type, ExactJson.readRecord(json));
            return converter.bytes.toByteArray();
        } catch (Misfit misfit) {
            throw new RecordMismatch("The record does not fit the Avro schema"
                    + (misfit.path.isEmpty() ? "" : " at /" + String.join("/", misfit.path)) + ": " + misfit.reason());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private void value(AvroType type, JsonNode json) throws IOException, Misfit {
        if (defaultDepth > 0 && ++defaultValues + bytes.size() > maxSizeWithDefaults) {
            throw new RecordMismatch("With the Avro schema's defaults, the record would take more than "
                    + maxSizeWithDefaults + " bytes");
        } else if (defaultDepth == 0 && --stepsLeft < 0) {
            throw new RecordMismatch(
                    "Too many branches of the Avro schema's unions are alike to find those of this record");
        }
        try {
            switch (type.kind) {
                case NULL -> expect(json.isNull(), type, json);
                case BOOLEAN ->
                    out.writeBoolean(expect(json.isBoolean(), type, json).booleanValue());
                case INT -> out.writeInt(Math.toIntExact(integer(type, json)));
                case LONG -> out.writeLong(integer(type, json));
                case FLOAT -> out.writeFloat((float) finite(Float.parseFloat(fraction(type, json)), type, json));
                case DOUBLE -> out.writeDouble(finite(Double.parseDouble(fraction(type, json)), type, json));
                case STRING ->
                    out.writeString(expect(json.isTextual(), type, json).textValue());
                case BYTES -> out.writeBytes(binary(type, json));
                case FIXED -> fixed(type, json);
                case ENUM ->
                    out.writeEnum(type.schema.getEnumOrdinal(
                            expect(json.isTextual() && type.schema.hasEnumSymbol(json.textValue()), type, json)
                                    .textValue()));
                case UNION -> union(type, json);
                case RECORD -> fields(type, expect(json.isObject(), type, json));
                case ARRAY -> items(type.parts.get(0), expect(json.isArray(), type, json));
                case MAP -> items(type.parts.get(0), expect(json.isObject(), type, json));
            }
        } catch (ArithmeticException
                | DateTimeException
                | IllegalArgumentException
                | CharacterCodingException inexact) {
            throw new Misfit(type, json);
        }
    }

    private static JsonNode expect(boolean fits, AvroType type, JsonNode json) throws Misfit {
        if (!fits) {
            throw new Misfit(type, json);
        }
        return json;
    }

    private static long integer(AvroType type, JsonNode json) throws Misfit {
        if (type.time != null && json.isTextual()) {
            return type.time.fromText(json.textValue());
        }
        return json.isInt() || json.isLong()
                ? json.longValue()
                : expect(json.isNumber(), type, json).decimalValue().longValueExact();
    }

    private static String fraction(AvroType type, JsonNode json) throws Misfit {
        return expect(json.isNumber() || NOT_FINITE.contains(json.asText()), type, json)
                .asText();
    }

    private static double finite(double value, AvroType type, JsonNode json) throws Misfit {
        expect(Double.isFinite(value) || NOT_FINITE.contains(json.asText()), type, json);
        return value;
    }

    private byte[] binary(AvroType type, JsonNode json) throws Misfit, CharacterCodingException {
        if (type.decimal != null && defaultDepth == 0) {
            expect(
                    json.isNumber() || (json.isTextual() && json.textValue().length() <= AvroToJson.MAX_DECIMAL_DIGITS),
                    type,
                    json);
            BigDecimal number = new BigDecimal(json.asText()).stripTrailingZeros();
            int scale = type.decimal.getScale();
            long digits = (long) number.precision() - number.scale() + scale;
            expect(
                    number.signum() == 0
                            || (number.scale() <= scale
                                    && digits <= Math.min(type.decimal.getPrecision(), AvroToJson.MAX_DECIMAL_DIGITS)),
                    type,
                    json);
            return number.setScale(scale, RoundingMode.UNNECESSARY)
                    .unscaledValue()
                    .toByteArray();
        }
        String text = expect(json.isTextual(), type, json).textValue();
        if (type.isUuid && defaultDepth == 0) {
            return HexFormat.of().parseHex(text.replace("-", ""));
        } else if (form.has(JsonForm.Option.LOGICAL_TYPES) && defaultDepth == 0) {
            return Base64.getDecoder().decode(text);
        }
        expect(ISO_8859_1.newEncoder().canEncode(text), type, json);
        return text.getBytes(ISO_8859_1);
    }

    private void fixed(AvroType type, JsonNode json) throws IOException, Misfit {
        byte[] value = binary(type, json);
        int padding = type.schema.getFixedSize() - value.length;
        expect(
                padding == 0 || (padding > 0 && padding < AvroToJson.MAX_DECIMAL_DIGITS && type.decimal != null),
                type,
                json);
        for (int i = 0; i < padding; i++) {
            bytes.write(value.length > 0 && value[0] < 0 ? -1 : 0);
        }
        out.writeFixed(value);
    }

    private void union(AvroType union, JsonNode json) throws IOException, Misfit {
        if (json.isNull() || defaultDepth > 0 || form.has(JsonForm.Option.RAW_UNIONS)) {
            firstThatFits(union, json);
            return;
        }
        for (int i = 0; i < union.parts.size() && json.size() == 1; i++) {
            AvroType branch = union.parts.get(i);
            for (String name : List.of(branch.nameInUnion.getValue(), branch.schema.getFullName())) {
                if (json.has(name)) {
                    out.writeIndex(i);
                    within(name, branch, json.get(name));
                    return;
                }
            }
        }
        throw new Misfit(
                "a union's value must be in an object with one key, which names its type: " + Misfit.describe(union));
    }

    private void firstThatFits(AvroType union, JsonNode json) throws IOException, Misfit {
        int start = bytes.size();
        Misfit deepest = new Misfit(union, json);
        for (int rank = 0; rank <= 2; rank++) {
            for (int i = 0; i < union.parts.size(); i++) {
                AvroType branch = union.parts.get(i);
                try {
                    if ((defaultDepth > 0 ? 0 : rankOf(branch)) == rank
                            && json.isNull() == (branch.kind == Schema.Type.NULL)) {
                        out.writeIndex(i);
                        value(branch, json);
                        return;
                    }
                } catch (Misfit misfit) {
                    bytes.cutTo(start);
                    deepest = misfit.path.size() > deepest.path.size() ? misfit : deepest;
                }
            }
        }
        throw deepest;
    }

    /** Types that could round a number, or take text for bytes, are tried last. */
    private static int rankOf(AvroType type) {
        return switch (type.kind) {
            case FLOAT -> 2;
            case DOUBLE -> 1;
            case BYTES, FIXED -> type.decimal == null ? 1 : 0;
            default -> 0;
        };
    }

    private void fields(AvroType type, JsonNode json) throws IOException, Misfit {
        if (!form.has(JsonForm.Option.DISCARD_UNKNOWN) && defaultDepth == 0) {
            for (Map.Entry<String, JsonNode> given : json.properties()) {
                if (type.schema.getField(given.getKey()) == null) {
                    throw new Misfit(type.schema.getName() + " has no such field").at(given.getKey());
                }
            }
        }
        for (Schema.Field field : type.schema.getFields()) {
            JsonNode given = json.get(field.name());
            if (given != null) {
                within(field.name(), type.parts.get(field.pos()), given);
            } else {
                writeDefault(field, type.parts.get(field.pos()));
            }
        }
    }

    /** The library would cut a number to fit its type, and follow a default that needs itself until the stack ends. */
    private void writeDefault(Schema.Field field, AvroType type) throws IOException, Misfit {
        if (!field.hasDefaultValue()) {
            throw new Misfit("the field is missing, and has no default").at(field.name());
        } else if (defaultDepth == SchemaLimits.MAX_DEPTH) {
            throw new RecordMismatch("The Avro schema's default for the field '" + field.name() + "' never ends");
        }
        defaultDepth++;
        try {
            value(type, Accessor.defaultValue(field));
        } catch (Misfit wrongType) {
            throw new Misfit("the field is missing, and its default is not of its type").at(field.name());
        } finally {
            defaultDepth--;
        }
    }

    private void items(AvroType type, JsonNode json) throws IOException, Misfit {
        if (!json.isEmpty()) {
            out.writeLong(json.size());
        }
        for (Map.Entry<String, JsonNode> entry : json.properties()) {
            out.writeString(entry.getKey());
            within(entry.getKey(), type, entry.getValue());
        }
        for (int i = 0; json.isArray() && i < json.size(); i++) {
            within(i, type, json.get(i));
        }
        out.writeLong(0);
    }

    private void within(Object step, AvroType type, JsonNode json) throws IOException, Misfit {
        try {
            value(type, json);
        } catch (Misfit misfit) {
            throw misfit.at(step.toString());
        }
    }

    private static final class Output extends ByteArrayOutputStream {
        void cutTo(int size) {
            count = size;
        }
    }

    /** Most are caught by a union, so the words are put together only if they are needed. */
    @SuppressWarnings("serial") // It never leaves the conversion.
    private static final class Misfit extends Exception {
        private static final int QUOTED_CHARS = 60;

        final Deque<String> path = new ArrayDeque<>(0);
        private final Supplier<String> reason;

        Misfit(String reason) {
            this(() -> reason);
        }

        Misfit(AvroType expected, JsonNode found) {
            this(() -> "expected " + describe(expected) + ", but found " + quote(found.toString()));
        }

        private Misfit(Supplier<String> reason) {
            super(null, null, false, false);
            this.reason = reason;
        }

        Misfit at(String step) {
            path.addFirst(step);
            return this;
        }

        String reason() {
            return reason.get();
        }

        private static String quote(String json) {
            return json.length() <= QUOTED_CHARS ? json : json.substring(0, QUOTED_CHARS) + "...";
        }

        static String describe(AvroType type) {
            if (type.decimal != null) {
                return "decimal(" + type.decimal.getPrecision() + ", " + type.decimal.getScale() + ")";
            }
            return switch (type.kind) {
                case UNION -> type.parts.stream().map(Misfit::describe).collect(joining(" or "));
                case ENUM -> "one of " + type.schema.getEnumSymbols();
                case FIXED -> type.schema.getFixedSize() + " bytes";
                default -> type.nameInUnion.getValue();
            };
        }
    }
}
