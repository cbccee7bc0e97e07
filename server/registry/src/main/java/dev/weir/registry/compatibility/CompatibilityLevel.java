package dev.weir.registry.compatibility;

import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaLimits;
import dev.weir.schemas.avro.AvroSchema;
import dev.weir.schemas.json.JsonSchema;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a subject asks of its next version. */
public enum CompatibilityLevel {
    NONE,
    BACKWARD,
    BACKWARD_TRANSITIVE,
    FORWARD,
    FORWARD_TRANSITIVE,
    FULL,
    FULL_TRANSITIVE;

    /** Whether every earlier version counts, and not only the last. */
    public boolean isTransitive() {
        return name().endsWith("_TRANSITIVE");
    }

    /** Each is a sentence that names the field at fault. */
    public List<String> violations(ParsedSchema next, ParsedSchema earlier, int version) {
        List<String> found = new ArrayList<>();
        if (this != NONE && next.format() != earlier.format()) {
            return List.of("The new schema is in %s, and version %d is in %s"
                    .formatted(next.format(), version, earlier.format()));
        }
        if (this != NONE && !name().startsWith("FORWARD")) {
            faults(earlier, next)
                    .forEach(fault ->
                            found.add("The new schema cannot read records of version " + version + ": " + fault));
        }
        if (this != NONE && !name().startsWith("BACKWARD")) {
            faults(next, earlier)
                    .forEach(fault ->
                            found.add("Version " + version + " cannot read records of the new schema: " + fault));
        }
        return found;
    }

    private static Stream<String> faults(ParsedSchema writer, ParsedSchema reader) {
        try {
            List<String> all = switch (reader.format()) {
                case AVRO -> AvroCompatibility.faults((AvroSchema) writer, (AvroSchema) reader);
                case PROTOBUF -> ProtobufCompatibility.faults((ProtobufSchema) writer, (ProtobufSchema) reader);
                case JSON -> JsonCompatibility.faults((JsonSchema) writer, (JsonSchema) reader);
            };
            return all.stream().distinct().limit(Faults.MAX_REPORTED).map(SchemaLimits::shortened);
        } catch (StackOverflowError recursion) {
            // Named types can form a chain that is far longer than the text is deep.
            throw SchemaLimits.tooDeep();
        }
    }
}
