package dev.weir.connectors.parquet;

import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.avro.AvroSchema;
import dev.weir.schemas.avro.AvroTime;
import dev.weir.schemas.parser.SchemaParser;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** The columns for an Avro record. What Parquet has no type for becomes JSON: a union of several types, and a record that is empty or within itself. */
final class AvroColumns {
    private static final int MAX_COLUMNS = 10_000;
    private static final int MAX_DECIMAL_DIGITS = 900;

    private final Set<String> enclosing = new HashSet<>();
    private int columns;

    private AvroColumns() {}

    /** Throws {@link InvalidSchema}. */
    static MessageType schemaOf(String avro) {
        Schema record = ((AvroSchema) SchemaParser.parse(SchemaFormat.AVRO, avro)).schema();
        if (record.getType() != Schema.Type.RECORD || record.getFields().isEmpty()) {
            throw new InvalidSchema("Only an Avro record that has fields can become a Parquet row");
        }
        return new MessageType(
                record.getName(),
                new AvroColumns()
                        .typeOf(record, "", Repetition.REQUIRED)
                        .asGroupType()
                        .getFields());
    }

    private Type typeOf(Schema type, String name, Repetition repetition) {
        if (++columns > MAX_COLUMNS) {
            throw new InvalidSchema("The schema has more than " + MAX_COLUMNS + " columns");
        }
        return switch (type.getType()) {
            case UNION -> {
                List<Schema> others = type.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList();
                Repetition own = type.isNullable() ? Repetition.OPTIONAL : repetition;
                yield others.size() == 1
                        ? typeOf(others.get(0), name, own)
                        : ParquetTypes.json(own).named(name);
            }
            case ARRAY ->
                ParquetTypes.list(repetition, name, typeOf(type.getElementType(), "element", Repetition.REQUIRED));
            case MAP -> ParquetTypes.map(repetition, name, typeOf(type.getValueType(), "value", Repetition.REQUIRED));
            case RECORD -> {
                if (type.getFields().isEmpty() || !enclosing.add(type.getFullName())) {
                    yield ParquetTypes.json(repetition).named(name);
                }
                List<Type> fields = type.getFields().stream()
                        .map(field -> typeOf(field.schema(), field.name(), Repetition.REQUIRED))
                        .toList();
                enclosing.remove(type.getFullName());
                yield new GroupType(repetition, name, fields);
            }
            default -> leafOf(type, repetition).named(name);
        };
    }

    private static Types.PrimitiveBuilder<PrimitiveType> leafOf(Schema type, Repetition repetition) {
        if (type.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            return decimalOf(decimal, repetition);
        } else if (type.getLogicalType() instanceof LogicalTypes.Uuid && type.getType() == Schema.Type.FIXED) {
            return ParquetTypes.uuid(repetition);
        }
        return switch (type.getType()) {
            case NULL -> ParquetTypes.json(Repetition.OPTIONAL);
            case INT -> Types.primitive(PrimitiveTypeName.INT32, repetition).as(timeOf(type));
            case LONG -> Types.primitive(PrimitiveTypeName.INT64, repetition).as(timeOf(type));
            case STRING, ENUM ->
                Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.stringType());
            case BYTES, FIXED -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
            default -> Types.primitive(PrimitiveTypeName.valueOf(type.getType().name()), repetition);
        };
    }

    /** Of a fixed length, which is the form that most readers know. */
    private static Types.PrimitiveBuilder<PrimitiveType> decimalOf(
            LogicalTypes.Decimal decimal, Repetition repetition) {
        if (decimal.getPrecision() > MAX_DECIMAL_DIGITS) {
            throw new InvalidSchema("A decimal has more than " + MAX_DECIMAL_DIGITS + " digits");
        }
        return Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                .length(BigInteger.TEN.pow(decimal.getPrecision()).bitLength() / 8 + 1)
                .as(LogicalTypeAnnotation.decimalType(decimal.getScale(), decimal.getPrecision()));
    }

    private static @Nullable LogicalTypeAnnotation timeOf(Schema type) {
        AvroTime time = type.getLogicalType() == null
                ? null
                : AvroTime.named(type.getLogicalType().getName());
        if (time == null) {
            return null;
        }
        TimeUnit unit = time.unitsPerSecond() == 1000
                ? TimeUnit.MILLIS
                : time.unitsPerSecond() == 1_000_000 ? TimeUnit.MICROS : TimeUnit.NANOS;
        return switch (time.meaning()) {
            case DATE -> LogicalTypeAnnotation.dateType();
            case TIME -> LogicalTypeAnnotation.timeType(false, unit);
            case TIMESTAMP -> LogicalTypeAnnotation.timestampType(true, unit);
            case LOCAL_TIMESTAMP -> LogicalTypeAnnotation.timestampType(false, unit);
        };
    }
}
