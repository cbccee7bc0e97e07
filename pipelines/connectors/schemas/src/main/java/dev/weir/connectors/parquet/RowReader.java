package dev.weir.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.avro.AvroTime;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/** Turns one file's rows into Bloblang's values, and stops at a limit on the heap that they take together. */
final class RowReader {
    /** A value with its place in a map. */
    static final int VALUE_BYTES = 48;

    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    private final boolean readsLogicalTypes;
    private final long maxBytes;
    private long bytes;

    RowReader(boolean readsLogicalTypes, long maxBytes) {
        this.readsLogicalTypes = readsLogicalTypes;
        this.maxBytes = maxBytes;
    }

    /** Throws {@link RecordMismatch} if so many more would be past the limit. */
    void requireRoom(long more) {
        if (more < 0 || more > maxBytes - bytes) {
            throw new RecordMismatch(
                    "Its pages and rows take more than " + maxBytes + " bytes; raise pipeline.max_bytes");
        }
    }

    void charge(long more) {
        requireRoom(more);
        bytes += more;
    }

    Map<String, @Nullable Object> fieldsOf(Group group) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (int i = 0; i < group.getType().getFieldCount(); i++) {
            fields.put(group.getType().getFieldName(i), fieldOf(group, i));
        }
        return fields;
    }

    private @Nullable Object fieldOf(Group group, int index) {
        charge(VALUE_BYTES);
        if (!group.getType().getType(index).isRepetition(Repetition.REPEATED)) {
            return group.getFieldRepetitionCount(index) == 0 ? null : valueOf(group, index, 0);
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (int i = 0; i < group.getFieldRepetitionCount(index); i++) {
            charge(VALUE_BYTES);
            items.add(valueOf(group, index, i));
        }
        return items;
    }

    private @Nullable Object valueOf(Group parent, int index, int item) {
        Type type = parent.getType().getType(index);
        if (type.isPrimitive()) {
            return leafOf(parent, index, item, type.asPrimitiveType());
        }
        Group group = parent.getGroup(index, item);
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
            return listOf(group);
        } else if (!(type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation)) {
            return fieldsOf(group);
        }
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < group.getFieldRepetitionCount(0); i++) {
            Group entry = group.getGroup(0, i);
            entries.put(Json.toText(fieldOf(entry, 0)), entry.getType().getFieldCount() > 1 ? fieldOf(entry, 1) : null);
        }
        return entries;
    }

    /** Older writers repeat the element itself, and the format says by which names to tell. */
    private @Nullable Object listOf(Group list) {
        Type repeated = list.getType().getType(0);
        if (repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() > 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getType().getName() + "_tuple")) {
            return fieldOf(list, 0);
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (int i = 0; i < list.getFieldRepetitionCount(0); i++) {
            items.add(fieldOf(list.getGroup(0, i), 0));
        }
        return items;
    }

    private @Nullable Object leafOf(Group parent, int index, int item, PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> parent.getBoolean(index, item);
            case INT32 ->
                integerOf(
                        type,
                        isUnsigned(type)
                                ? Integer.toUnsignedLong(parent.getInteger(index, item))
                                : parent.getInteger(index, item));
            case INT64 -> integerOf(type, parent.getLong(index, item));
            case FLOAT -> fractionOf(Double.parseDouble(Float.toString(parent.getFloat(index, item))));
            case DOUBLE -> fractionOf(parent.getDouble(index, item));
            case INT96 -> {
                NanoTime time = NanoTime.fromBinary(parent.getInt96(index, item));
                yield LocalDate.ofEpochDay(time.getJulianDay() - JULIAN_DAY_OF_1970)
                        .atStartOfDay(ZoneOffset.UTC)
                        .plusNanos(time.getTimeOfDayNanos())
                        .toInstant()
                        .toString();
            }
            case BINARY, FIXED_LEN_BYTE_ARRAY ->
                binaryOf(type.getLogicalTypeAnnotation(), parent.getBinary(index, item));
        };
    }

    private static boolean isUnsigned(PrimitiveType type) {
        return type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
                && !integer.isSigned();
    }

    private @Nullable Object integerOf(PrimitiveType type, long value) {
        AvroTime time = readsLogicalTypes ? ParquetTypes.timeOf(type) : null;
        if (type.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return decimalOf(BigInteger.valueOf(value), decimal);
        } else if (time != null && time.hasText(value)) {
            return time.toText(value);
        } else if (value < 0 && isUnsigned(type)) {
            return new BigInteger(Long.toUnsignedString(value));
        }
        return value;
    }

    /** JSON has no number for these, and Avro's JSON writes them so too. */
    private static Object fractionOf(double value) {
        return Double.isFinite(value) ? value : Double.toString(value);
    }

    private static @Nullable Object decimalOf(
            BigInteger unscaled, LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
        if (unscaled.bitLength() > 3000 || decimal.getScale() > 900) {
            throw new RecordMismatch("A decimal has too many digits");
        }
        return Json.parse(
                new BigDecimal(unscaled, decimal.getScale()).toPlainString().getBytes(UTF_8));
    }

    private @Nullable Object binaryOf(@Nullable LogicalTypeAnnotation logical, Binary value) {
        charge(value.length());
        if (logical instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
            return decimalOf(new BigInteger(value.getBytes()), decimal);
        } else if (readsLogicalTypes && logical instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation) {
            Object parsed = Json.parse(value.getBytes());
            charge(Json.weight(parsed));
            return parsed;
        } else if (readsLogicalTypes && logical instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation) {
            ByteBuffer halves = ByteBuffer.wrap(value.getBytes());
            return new UUID(halves.getLong(), halves.getLong()).toString();
        }
        boolean isText = logical instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
                || logical instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation
                || logical instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
        return isText ? value.toStringUsingUTF8() : value.getBytes();
    }
}
