package dev.weir.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.avro.AvroTime;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Turns a message's value into a whole row before any of it is written, since a file cannot take half a row back.
 *
 * @param isFromAvro then bytes are in base64, and a field that has no column would be lost without anybody having asked for that
 */
record RowBuilder(MessageType schema, boolean isFromAvro) {
    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    /** Throws {@link RecordMismatch} for a value that its column cannot hold exactly. */
    Group rowOf(@Nullable Object value) {
        Group row = new SimpleGroup(schema);
        fields(row, value, "");
        return row;
    }

    private void fields(Group group, @Nullable Object value, String path) {
        if (!(value instanceof Map<?, ?> object)) {
            throw mismatch(path, "it is no object");
        }
        GroupType type = group.getType();
        for (Object name : isFromAvro ? object.keySet() : Set.of()) {
            if (!type.containsField((String) name)) {
                throw mismatch(path + "/" + name, "there is no such column");
            }
        }
        for (int i = 0; i < type.getFieldCount(); i++) {
            Object field = object.get(type.getFieldName(i));
            String place = path + "/" + type.getFieldName(i);
            if (!type.getType(i).isRepetition(Repetition.REPEATED)) {
                add(group, i, field, place);
            } else if (field != null) {
                for (Object item : listOf(field, place)) {
                    add(group, i, item, place);
                }
            }
        }
    }

    private static List<?> listOf(Object value, String path) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw mismatch(path, "it is no array");
    }

    private void add(Group parent, int index, @Nullable Object value, String path) {
        Type type = parent.getType().getType(index);
        if (value == null) {
            if (!type.isRepetition(Repetition.OPTIONAL)) {
                throw mismatch(path, "it is null or missing, and the column is not optional");
            }
        } else if (type.isPrimitive()) {
            try {
                leaf(parent, index, type.asPrimitiveType(), value);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException | ClassCastException inexact) {
                throw mismatch(path, "the column '" + type + "' cannot hold it exactly");
            }
        } else if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
            Group list = parent.addGroup(index);
            listOf(value, path).forEach(item -> add(list.addGroup(0), 0, item, path));
        } else if (type.getLogicalTypeAnnotation() != null && value instanceof Map<?, ?> entries) {
            Group map = parent.addGroup(index);
            entries.forEach((key, item) -> {
                Group entry = map.addGroup(0);
                entry.add(0, (String) key);
                add(entry, 1, item, path);
            });
        } else {
            fields(parent.addGroup(index), value, path);
        }
    }

    private void leaf(Group parent, int index, PrimitiveType type, Object value) {
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> parent.add(index, (boolean) value);
            case INT32 -> parent.add(index, Math.toIntExact(integer(type, value)));
            case INT64 -> parent.add(index, integer(type, value));
            case FLOAT -> parent.add(index, (float) inRange(Float.parseFloat(fraction(value)), value));
            case DOUBLE -> parent.add(index, inRange(Double.parseDouble(fraction(value)), value));
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 ->
                parent.add(index, Binary.fromConstantByteArray(bytes(type, value)));
        }
    }

    private static long integer(PrimitiveType type, Object value) {
        AvroTime time = ParquetTypes.timeOf(type);
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return unscaled(decimal, value).longValueExact();
        } else if (time != null && !(value instanceof Number)) {
            return time.fromText(
                    value instanceof ZonedDateTime stamp ? stamp.toInstant().toString() : (String) value);
        } else if (time != null && time.meaning() == AvroTime.Meaning.TIMESTAMP) {
            // In Bloblang a number that stands for a timestamp counts seconds.
            return numberOf(value)
                    .multiply(BigDecimal.valueOf(time.unitsPerSecond()))
                    .longValueExact();
        }
        long whole = value instanceof Long exact ? exact : numberOf(value).longValueExact();
        require(!(type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation narrow)
                || BigInteger.valueOf(whole).bitLength() < narrow.getBitWidth());
        return whole;
    }

    /** Protobuf's JSON has its 64-bit integers in strings. */
    private static BigDecimal numberOf(Object value) {
        require(value instanceof Number || (value instanceof String text && text.length() <= 1000));
        return new BigDecimal(value.toString());
    }

    private static BigInteger unscaled(LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal, Object value) {
        BigDecimal number = numberOf(value).stripTrailingZeros();
        require(number.signum() == 0
                || (number.scale() <= decimal.getScale()
                        && (long) number.precision() - number.scale() + decimal.getScale() <= decimal.getPrecision()));
        return number.movePointRight(decimal.getScale()).toBigIntegerExact();
    }

    private static String fraction(Object value) {
        require(value instanceof Number || NOT_FINITE.contains(value.toString()));
        return value.toString();
    }

    private static double inRange(double nearest, Object value) {
        require(Double.isFinite(nearest) || NOT_FINITE.contains(value.toString()));
        return nearest;
    }

    private byte[] bytes(PrimitiveType type, Object value) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            byte[] digits = unscaled(decimal, value).toByteArray();
            byte[] padded = new byte[type.getTypeLength()];
            Arrays.fill(padded, (byte) (digits[0] < 0 ? -1 : 0));
            System.arraycopy(digits, 0, padded, padded.length - digits.length, digits.length);
            return padded;
        } else if (logical instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation) {
            return Json.write(value);
        } else if (logical instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            byte[] uuid = HexFormat.of().parseHex(((String) value).replace("-", ""));
            require(uuid.length == type.getTypeLength());
            return uuid;
        } else if (value instanceof byte[] raw) {
            require(logical == null || Arrays.equals(raw, new String(raw, UTF_8).getBytes(UTF_8)));
            return raw;
        } else if (logical != null && value instanceof ZonedDateTime) {
            return Json.toBytes(value);
        }
        return logical == null && isFromAvro
                ? Base64.getDecoder().decode((String) value)
                : ((String) value).getBytes(UTF_8);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException();
        }
    }

    private static RecordMismatch mismatch(String path, String reason) {
        return new RecordMismatch(
                "The message does not fit the Parquet schema" + (path.isEmpty() ? "" : " at " + path) + ": " + reason);
    }
}
