package dev.weir.connectors.parquet;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** The columns that a config lists. */
final class ColumnFields {
    private static final Field<String> NAME =
            Field.required("name", Type.string(), "The column, and the field of the message.");
    private static final Field<Optional<String>> TYPE = Field.optional(
            "type",
            Type.choice(
                    "BOOLEAN",
                    "INT8",
                    "INT16",
                    "INT32",
                    "INT64",
                    "DECIMAL32",
                    "DECIMAL64",
                    "FLOAT",
                    "DOUBLE",
                    "BYTE_ARRAY",
                    "UTF8",
                    "ENUM",
                    "JSON",
                    "UUID",
                    "TIMESTAMP",
                    "STRUCT",
                    "LIST",
                    "MAP"),
            "With `fields` the default is `STRUCT`.");
    private static final Field<Integer> PRECISION =
            Field.withDefault("decimal_precision", Type.integer(0, 18), "0", "A decimal's digits.");
    private static final Field<Integer> SCALE =
            Field.withDefault("decimal_scale", Type.integer(0, 18), "0", "Those of them after the point.");
    private static final Field<Boolean> REPEATED =
            Field.withDefault("repeated", Type.bool(), "false", "The field is an array of this type.");
    private static final Field<Boolean> OPTIONAL =
            Field.withDefault("optional", Type.bool(), "false", "The field may be null or missing.");
    private static final Field<List<Config>> FIELDS = Field.withDefault(
            "fields",
            Type.listOf(Type.recursive(ColumnFields::column)),
            "[]",
            "Columns like this one: those of a `STRUCT`, the one element of a `LIST`, or the key and the value of a `MAP`.");

    private ColumnFields() {}

    static Type<Config> column() {
        return Type.block(NAME, TYPE, PRECISION, SCALE, REPEATED, OPTIONAL, FIELDS);
    }

    /** Throws {@link IllegalArgumentException} with a reason for the user. */
    static MessageType schemaOf(List<Config> columns, TimeUnit unit) {
        return new MessageType("message", partsOf("the schema", columns, unit));
    }

    private static List<org.apache.parquet.schema.Type> partsOf(String owner, List<Config> columns, TimeUnit unit) {
        if (columns.isEmpty()
                || columns.stream().map(column -> column.get(NAME)).distinct().count() < columns.size()) {
            throw new IllegalArgumentException(owner + " needs at least one column, and each with a name of its own");
        }
        return columns.stream()
                .map(column -> typeOf(column, column.get(NAME), unit))
                .toList();
    }

    private static org.apache.parquet.schema.Type typeOf(Config column, String name, TimeUnit unit) {
        Repetition repetition = column.get(REPEATED)
                ? Repetition.REPEATED
                : column.get(OPTIONAL) ? Repetition.OPTIONAL : Repetition.REQUIRED;
        String type = column.get(TYPE).orElse("STRUCT");
        List<Config> parts = column.get(FIELDS);
        String subject = "the column '" + column.get(NAME) + "'";
        if (type.equals("STRUCT")) {
            return new GroupType(repetition, name, partsOf(subject + " has no type, so it", parts, unit));
        }
        int expected = type.equals("MAP") ? 2 : type.equals("LIST") ? 1 : 0;
        if (parts.size() != expected
                || (expected > 0 && (column.get(REPEATED) || parts.stream().anyMatch(part -> part.get(REPEATED))))) {
            throw new IllegalArgumentException("%s is a %s, which has %d fields%s"
                    .formatted(
                            subject, type, expected, expected > 0 ? ", and neither it nor they can be repeated" : ""));
        } else if (type.equals("LIST")) {
            return ParquetTypes.list(repetition, name, typeOf(parts.get(0), "element", unit));
        } else if (type.equals("MAP")) {
            if (!parts.get(0).get(TYPE).equals(Optional.of("UTF8"))) {
                throw new IllegalArgumentException(subject + " is a MAP, whose key must be UTF8");
            }
            return ParquetTypes.map(repetition, name, typeOf(parts.get(1), "value", unit));
        }
        return leafOf(column, type, repetition, unit).named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> leafOf(
            Config column, String type, Repetition repetition, TimeUnit unit) {
        return switch (type) {
            case "INT8", "INT16" ->
                Types.primitive(PrimitiveTypeName.INT32, repetition)
                        .as(LogicalTypeAnnotation.intType(type.equals("INT8") ? 8 : 16, true));
            case "DECIMAL32", "DECIMAL64" -> {
                int most = type.equals("DECIMAL32") ? 9 : 18;
                if (column.get(PRECISION) < Math.max(1, column.get(SCALE)) || column.get(PRECISION) > most) {
                    throw new IllegalArgumentException(
                            "the column '%s' needs a decimal_precision from 1 to %d, and no less than its decimal_scale"
                                    .formatted(column.get(NAME), most));
                }
                yield Types.primitive(most == 9 ? PrimitiveTypeName.INT32 : PrimitiveTypeName.INT64, repetition)
                        .as(LogicalTypeAnnotation.decimalType(column.get(SCALE), column.get(PRECISION)));
            }
            case "BYTE_ARRAY" -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
            case "UTF8" -> Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.stringType());
            case "ENUM" -> Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.enumType());
            case "JSON" -> ParquetTypes.json(repetition);
            case "UUID" -> ParquetTypes.uuid(repetition);
            case "TIMESTAMP" ->
                Types.primitive(PrimitiveTypeName.INT64, repetition)
                        .as(LogicalTypeAnnotation.timestampType(true, unit));
            default -> Types.primitive(PrimitiveTypeName.valueOf(type), repetition);
        };
    }
}
