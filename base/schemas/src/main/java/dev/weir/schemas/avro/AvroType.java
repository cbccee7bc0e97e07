package dev.weir.schemas.avro;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.SerializedString;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A schema with what a conversion asks of it worked out beforehand. It does not change once {@link #of} has returned. */
final class AvroType {
    /** The logical types that Benthos, through goavro, names in a union. */
    private static final Set<String> NAMED_IN_UNIONS =
            Set.of("decimal", "date", "time-millis", "time-micros", "timestamp-millis", "timestamp-micros");

    final Schema schema;
    final Schema.Type kind;

    /** The types of a record's fields, the branches of a union, or the one type of an array's or a map's values. */
    final List<AvroType> parts = new ArrayList<>();

    final List<SerializedString> fieldNames = new ArrayList<>();
    final SerializedString nameInUnion;
    final @Nullable AvroTime time;
    final LogicalTypes.@Nullable Decimal decimal;
    final boolean isUuid;

    private AvroType(Schema schema, boolean logicalTypes) {
        this.schema = schema;
        kind = schema.getType();
        LogicalType declared = schema.getLogicalType();
        boolean isQualified =
                declared != null && kind != Schema.Type.FIXED && NAMED_IN_UNIONS.contains(declared.getName());
        nameInUnion = new SerializedString(schema.getFullName()
                + (isQualified ? "." + requireNonNull(declared).getName() : ""));
        LogicalType logical = logicalTypes ? declared : null;
        time = logical == null ? null : AvroTime.named(logical.getName());
        decimal = logical instanceof LogicalTypes.Decimal exact ? exact : null;
        isUuid = logical instanceof LogicalTypes.Uuid && kind == Schema.Type.FIXED;
    }

    static AvroType of(Schema schema, boolean logicalTypes) {
        return of(schema, logicalTypes, new IdentityHashMap<>());
    }

    private static AvroType of(Schema schema, boolean logicalTypes, IdentityHashMap<Schema, AvroType> made) {
        AvroType known = made.get(schema);
        if (known != null) {
            return known;
        }
        AvroType type = new AvroType(schema, logicalTypes);
        made.put(schema, type);
        AvroSchema.partsOf(schema).forEach(part -> type.parts.add(of(part, logicalTypes, made)));
        if (type.kind == Schema.Type.RECORD) {
            schema.getFields().forEach(field -> type.fieldNames.add(new SerializedString(field.name())));
        }
        return type;
    }
}
