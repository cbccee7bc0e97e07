package dev.weir.connectors.parquet;

import dev.weir.schemas.avro.AvroTime;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Parquet's standard forms of the types that take more than a word. */
final class ParquetTypes {
    private ParquetTypes() {}

    static Type list(Repetition repetition, String name, Type element) {
        return Types.buildGroup(repetition)
                .as(LogicalTypeAnnotation.listType())
                .addField(new GroupType(Repetition.REPEATED, "list", element))
                .named(name);
    }

    static Type map(Repetition repetition, String name, Type value) {
        Type key = Types.required(PrimitiveTypeName.BINARY)
                .as(LogicalTypeAnnotation.stringType())
                .named("key");
        return Types.buildGroup(repetition)
                .as(LogicalTypeAnnotation.mapType())
                .addField(new GroupType(Repetition.REPEATED, "key_value", key, value))
                .named(name);
    }

    static Types.PrimitiveBuilder<PrimitiveType> json(Repetition repetition) {
        return Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.jsonType());
    }

    static Types.PrimitiveBuilder<PrimitiveType> uuid(Repetition repetition) {
        return Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                .length(16)
                .as(LogicalTypeAnnotation.uuidType());
    }

    /** Parquet counts time as Avro does. Null for a type that is no date or time. */
    static @Nullable AvroTime timeOf(Type type) {
        LogicalTypeAnnotation logical = type.getLogicalTypeAnnotation();
        if (logical instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation stamp) {
            return new AvroTime(
                    stamp.isAdjustedToUTC() ? AvroTime.Meaning.TIMESTAMP : AvroTime.Meaning.LOCAL_TIMESTAMP,
                    perSecond(stamp.getUnit()));
        } else if (logical instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation time) {
            return new AvroTime(AvroTime.Meaning.TIME, perSecond(time.getUnit()));
        }
        return logical instanceof LogicalTypeAnnotation.DateLogicalTypeAnnotation
                ? new AvroTime(AvroTime.Meaning.DATE, 1)
                : null;
    }

    private static long perSecond(TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 1000;
            case MICROS -> 1_000_000;
            case NANOS -> 1_000_000_000;
        };
    }
}
