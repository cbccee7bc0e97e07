package dev.weir.schemas.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaLimits;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Converts one record as it reads it. No length in the record is trusted. */
final class AvroToJson {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(SchemaLimits.MAX_RECORD_DEPTH)
                    .build())
            .build();

    /** Nulls take no bytes, so a few bytes can stand for an endless list. */
    private static final int FREE_JSON_BYTES = 16 << 20;

    private static final int JSON_BYTES_PER_BYTE = 256;

    /** Printing takes quadratic time in the digits. */
    static final int MAX_DECIMAL_DIGITS = 1000;

    private final byte[] bytes;
    private final int end;
    private final BinaryDecoder in;
    private final ByteArrayOutputStream json;
    private final JsonGenerator out;
    private final long maxJsonBytes;
    private final boolean rawUnions;
    private final boolean base64;

    private AvroToJson(ByteBuffer record, JsonForm form) throws IOException {
        bytes = record.array();
        end = record.arrayOffset() + record.limit();
        in = DecoderFactory.get().binaryDecoder(bytes, end - record.remaining(), record.remaining(), null);
        json = new ByteArrayOutputStream(0);
        out = JSON.createGenerator(json);
        maxJsonBytes = Math.min(1 << 30, FREE_JSON_BYTES + (long) JSON_BYTES_PER_BYTE * record.remaining());
        rawUnions = form.has(JsonForm.Option.RAW_UNIONS);
        base64 = form.has(JsonForm.Option.LOGICAL_TYPES);
    }

    static byte[] convert(AvroType type, ByteBuffer record, JsonForm form) {
        try {
            return new AvroToJson(record, form).whole(type, record);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private byte[] whole(AvroType type, ByteBuffer record) throws IOException {
        try {
            value(type);
            record.position(record.limit() - remaining());
        } catch (EOFException cut) {
            throw mismatch("it ends too early");
        } catch (StreamConstraintsException deep) {
            throw mismatch("it is nested more than " + SchemaLimits.MAX_RECORD_DEPTH + " deep");
        } catch (IOException | AvroRuntimeException malformed) {
            throw mismatch(String.valueOf(malformed.getMessage()));
        }
        out.close();
        return json.toByteArray();
    }

    private void value(AvroType type) throws IOException {
        switch (type.kind) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(in.readBoolean());
            case INT -> integer(type, in.readInt());
            case LONG -> integer(type, in.readLong());
            case FLOAT -> out.writeNumber(in.readFloat());
            case DOUBLE -> out.writeNumber(in.readDouble());
            case STRING -> string();
            case BYTES -> binary(type, in.readLong());
            case FIXED -> binary(type, type.schema.getFixedSize());
            case ENUM -> out.writeString(chosen(type.schema.getEnumSymbols()));
            case UNION -> branch(chosen(type.parts));
            case RECORD -> fields(type);
            case ARRAY, MAP -> blocks(type.parts.get(0), type.kind == Schema.Type.MAP);
        }
    }

    private void integer(AvroType type, long value) throws IOException {
        if (type.time != null && type.time.hasText(value)) {
            out.writeString(type.time.toText(value));
        } else {
            out.writeNumber(value);
        }
    }

    private void string() throws IOException {
        long length = in.readLong();
        int start = skip(length);
        for (int i = start; i < start + length; i++) {
            if (bytes[i] < 0) {
                // Only to check it: the bytes are copied as they are.
                text(start, (int) length);
                break;
            }
        }
        out.writeUTF8String(bytes, start, (int) length);
    }

    private String text(int start, int length) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, start, length))
                    .toString();
        } catch (CharacterCodingException malformed) {
            throw mismatch("a string is not UTF-8");
        }
    }

    private void binary(AvroType type, long claimedLength) throws IOException {
        int start = skip(claimedLength);
        int length = (int) claimedLength;
        if (type.decimal != null) {
            BigInteger unscaled = length == 0 ? BigInteger.ZERO : new BigInteger(bytes, start, length);
            if (unscaled.bitLength() > 3 * MAX_DECIMAL_DIGITS || type.decimal.getScale() > MAX_DECIMAL_DIGITS) {
                throw mismatch("a decimal has too many digits");
            }
            out.writeNumber(new BigDecimal(unscaled, type.decimal.getScale()).toPlainString());
        } else if (type.isUuid) {
            ByteBuffer halves = ByteBuffer.wrap(bytes, start, length);
            out.writeString(new UUID(halves.getLong(), halves.getLong()).toString());
        } else if (base64) {
            out.writeBinary(bytes, start, length);
        } else {
            out.writeString(new String(bytes, start, length, ISO_8859_1));
        }
    }

    private <T> T chosen(List<T> choices) throws IOException {
        int index = in.readInt();
        if (index < 0 || index >= choices.size()) {
            throw mismatch("it picks number " + index + " of " + choices.size() + " symbols or branches");
        }
        return choices.get(index);
    }

    private void branch(AvroType type) throws IOException {
        if (rawUnions || type.kind == Schema.Type.NULL) {
            value(type);
        } else {
            out.writeStartObject();
            out.writeFieldName(type.nameInUnion);
            value(type);
            out.writeEndObject();
        }
    }

    private void fields(AvroType type) throws IOException {
        checkSize();
        out.writeStartObject();
        for (int i = 0; i < type.parts.size(); i++) {
            out.writeFieldName(type.fieldNames.get(i));
            value(type.parts.get(i));
        }
        out.writeEndObject();
    }

    private void blocks(AvroType values, boolean isMap) throws IOException {
        if (isMap) {
            out.writeStartObject();
        } else {
            out.writeStartArray();
        }
        for (long count = in.readLong(); count != 0; count = in.readLong()) {
            if (count < 0) {
                // The block's size in bytes follows, for readers that skip it.
                in.readLong();
            }
            for (long left = Math.abs(count); left != 0; left--) {
                checkSize();
                if (isMap) {
                    long length = in.readLong();
                    out.writeFieldName(text(skip(length), (int) length));
                }
                value(values);
            }
        }
        if (isMap) {
            out.writeEndObject();
        } else {
            out.writeEndArray();
        }
    }

    /** Returns where the bytes begin. */
    private int skip(long length) throws IOException {
        int remaining = remaining();
        if (length < 0 || length > remaining) {
            throw mismatch("a value claims " + length + " bytes, and " + remaining + " are left");
        }
        in.skipFixed((int) length);
        return end - remaining;
    }

    private int remaining() throws IOException {
        return in.inputStream().available();
    }

    private void checkSize() {
        if (json.size() > maxJsonBytes) {
            throw mismatch("as JSON it would take more than " + maxJsonBytes + " bytes");
        }
    }

    private RecordMismatch mismatch(String reason) {
        String path = out.getOutputContext().pathAsPointer().toString();
        return new RecordMismatch(
                "The record does not fit its Avro schema, since " + reason + (path.isEmpty() ? "" : ", at " + path));
    }
}
