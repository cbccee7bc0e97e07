package dev.weir.registry.compatibility;

import dev.weir.schemas.avro.AvroSchema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;

/** The verdict is the library's. Only its positions are turned into names. */
final class AvroCompatibility {
    private AvroCompatibility() {}

    static List<String> faults(AvroSchema writer, AvroSchema reader) {
        return SchemaCompatibility.checkReaderWriterCompatibility(reader.schema(), writer.schema())
                .getResult()
                .getIncompatibilities()
                .stream()
                .limit(Faults.MAX_REPORTED)
                .map(fault -> placeOf(fault.getLocation(), reader.schema()) + " "
                        + switch (fault.getType()) {
                            case READER_FIELD_MISSING_DEFAULT_VALUE -> "is not in those records, and has no default";
                            case MISSING_ENUM_SYMBOLS -> "lacks the symbols " + fault.getMessage();
                            case NAME_MISMATCH -> "has another name, and no alias (" + fault.getMessage() + ")";
                            case FIXED_SIZE_MISMATCH, TYPE_MISMATCH, MISSING_UNION_BRANCH ->
                                "has another type (" + fault.getMessage() + ")";
                        })
                .toList();
    }

    /** The location is like {@code /fields/2/type/items}. A number that does not follow "fields" is a branch of the writer's union. */
    private static String placeOf(String location, Schema reader) {
        List<String> names = new ArrayList<>();
        Iterator<String> steps = List.of(location.split("/", -1)).iterator();
        for (Schema type = reader; steps.hasNext(); ) {
            String step = steps.next();
            if (step.equals("fields") && type.getType() == Schema.Type.RECORD) {
                Schema.Field field = type.getFields().get(Integer.parseInt(steps.next()));
                names.add(field.name());
                type = field.schema();
            } else if (step.equals("items") && type.getType() == Schema.Type.ARRAY) {
                type = type.getElementType();
            } else if (step.equals("values") && type.getType() == Schema.Type.MAP) {
                type = type.getValueType();
            }
        }
        return names.isEmpty() ? "the type " + reader.getFullName() : "the field '" + String.join(".", names) + "'";
    }
}
