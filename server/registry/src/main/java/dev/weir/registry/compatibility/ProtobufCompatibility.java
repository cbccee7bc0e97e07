package dev.weir.registry.compatibility;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/** Messages are matched by name, and fields by number. */
final class ProtobufCompatibility {
    private record Pair(Descriptor writer, Descriptor reader) {}

    private final Faults faults = new Faults();
    private final Set<Pair> seen = new HashSet<>();
    private final Queue<Pair> waiting = new ArrayDeque<>();

    private ProtobufCompatibility() {}

    static List<String> faults(ProtobufSchema writer, ProtobufSchema reader) {
        return new ProtobufCompatibility().ofFiles(writer, reader);
    }

    private List<String> ofFiles(ProtobufSchema writer, ProtobufSchema reader) {
        faults.addIf(
                !writer.file().getPackage().equals(reader.file().getPackage()),
                () -> "the package is '%s' and not '%s'"
                        .formatted(reader.file().getPackage(), writer.file().getPackage()));
        Map<String, Descriptor> known = reader.messages().stream()
                .collect(Collectors.toMap(ProtobufCompatibility::localName, message -> message));
        for (Descriptor written : writer.messages()) {
            Descriptor read = known.get(localName(written));
            faults.addIf(read == null, () -> "the message '" + localName(written) + "' is missing");
            if (read != null) {
                compareLater(written, read);
            }
        }
        while (!waiting.isEmpty()) {
            Pair next = waiting.remove();
            compareFields(next.writer(), next.reader());
            next.reader().getRealOneofs().forEach(oneof -> compareOneof(next.writer(), oneof));
        }
        return faults.list();
    }

    private void compareLater(Descriptor writer, Descriptor reader) {
        if (seen.add(new Pair(writer, reader))) {
            waiting.add(new Pair(writer, reader));
        }
    }

    private void compareFields(Descriptor writer, Descriptor reader) {
        Set<String> oneofNames =
                reader.getRealOneofs().stream().map(OneofDescriptor::getName).collect(Collectors.toSet());
        Set<OneofDescriptor> keptOneofs = writer.getRealOneofs().stream()
                .filter(oneof -> oneofNames.contains(oneof.getName())
                        || oneof.getFields().stream()
                                .map(field -> reader.findFieldByNumber(field.getNumber()))
                                .anyMatch(read -> read != null && read.getRealContainingOneof() != null))
                .collect(Collectors.toSet());
        for (FieldDescriptor written : writer.getFields()) {
            FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
            if (read == null) {
                OneofDescriptor oneof = written.getRealContainingOneof();
                faults.addIf(written.isRequired(), () -> nameOf(written) + " is required, and is missing");
                faults.addIf(
                        oneof != null && keptOneofs.contains(oneof),
                        () -> nameOf(written) + " is missing from its oneof");
            } else if (!encodingOf(written).equals(encodingOf(read))) {
                faults.addIf(true, () -> nameOf(read) + " is " + typeOf(read) + " and not " + typeOf(written));
            } else if (read.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                compareLater(written.getMessageType(), read.getMessageType());
            } else {
                faults.addIf(
                        written.isRepeated() != read.isRepeated() && (written.isPackable() || read.isPackable()),
                        () -> nameOf(read) + " is a number, and is repeated in only one of them");
            }
        }
        for (FieldDescriptor read : reader.getFields()) {
            FieldDescriptor written = writer.findFieldByNumber(read.getNumber());
            faults.addIf(
                    read.isRequired() && (written == null || !written.isRequired()),
                    () -> nameOf(read) + " is required, and those records may lack it");
        }
    }

    /** A reader keeps only one field of a oneof, so no two of them may have been written together. */
    private void compareOneof(Descriptor writer, OneofDescriptor oneof) {
        long independent = oneof.getFields().stream()
                .map(field -> writer.findFieldByNumber(field.getNumber()))
                .filter(Objects::nonNull)
                .map(written -> written.getRealContainingOneof() == null ? written : written.getRealContainingOneof())
                .distinct()
                .count();
        faults.addIf(
                independent > 1,
                () -> "the oneof '" + oneof.getFullName() + "' has fields that those records may have together");
    }

    /** Types with the same result can be read as each other. */
    private static String encodingOf(FieldDescriptor field) {
        return switch (field.getType()) {
            case INT32, INT64, UINT32, UINT64, BOOL, ENUM -> "varint";
            case SINT32, SINT64 -> "zigzag";
            case STRING, BYTES -> "bytes";
            case FIXED32, SFIXED32 -> "fixed32";
            case FIXED64, SFIXED64 -> "fixed64";
            case FLOAT, DOUBLE, MESSAGE, GROUP -> typeOf(field);
        };
    }

    private static String typeOf(FieldDescriptor field) {
        if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
            return field.getType().name().toLowerCase(Locale.ROOT);
        }
        return field.isMapField() ? "a map" : "the message " + localName(field.getMessageType());
    }

    private static String nameOf(FieldDescriptor field) {
        return "the field '" + localName(field.getContainingType()) + "." + field.getName() + "'";
    }

    private static String localName(Descriptor message) {
        String prefix = message.getFile().getPackage();
        return message.getFullName().substring(prefix.isEmpty() ? 0 : prefix.length() + 1);
    }
}
