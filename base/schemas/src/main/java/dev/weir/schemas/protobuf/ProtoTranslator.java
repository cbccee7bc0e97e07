package dev.weir.schemas.protobuf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.MethodDescriptorProto;
import com.google.protobuf.DescriptorProtos.ServiceDescriptorProto;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumConstantElement;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.ReservedElement;
import com.squareup.wire.schema.internal.parser.RpcElement;
import com.squareup.wire.schema.internal.parser.ServiceElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.weir.schemas.SchemaLimits;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kotlin.ranges.IntRange;

/** Turns the text of a file into the descriptor that protoc would make, except that names of types are not yet looked up. */
final class ProtoTranslator {
    static final String NO_GROUPS = "groups are not supported; use a nested message";

    private static final Pattern MAP = Pattern.compile("map<\\s*([\\w.]+)\\s*,\\s*([\\w.]+)\\s*>");
    private static final Set<String> SCALARS = Set.of(
            "double",
            "float",
            "int32",
            "int64",
            "uint32",
            "uint64",
            "sint32",
            "sint64",
            "fixed32",
            "fixed64",
            "sfixed32",
            "sfixed64",
            "bool",
            "string",
            "bytes");
    private static final Comparator<Location> TEXT_ORDER =
            Comparator.comparingInt(Location::getLine).thenComparingInt(Location::getColumn);

    private final boolean isProto3;

    private ProtoTranslator(boolean isProto3) {
        this.isProto3 = isProto3;
    }

    static FileDescriptorProto translate(String name, String text) {
        ProtoFileElement parsed = ProtoParser.Companion.parse(Location.get(name), text);
        return new ProtoTranslator("proto3".equals(String.valueOf(parsed.getSyntax()))).file(name, parsed);
    }

    private FileDescriptorProto file(String name, ProtoFileElement parsed) {
        FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder()
                .setName(name)
                .addAllDependency(parsed.getImports())
                .addAllDependency(parsed.getWeakImports());
        if (isProto3) {
            file.setSyntax("proto3");
        }
        if (parsed.getPackageName() != null) {
            file.setPackage(parsed.getPackageName());
        }
        parsed.getPublicImports()
                .forEach(path ->
                        file.addPublicDependency(file.getDependencyCount()).addDependency(path));
        ProtoOptions.set(parsed.getOptions(), file::getOptionsBuilder);
        for (TypeElement type : parsed.getTypes()) {
            if (type instanceof MessageElement message) {
                file.addMessageType(message(message, 1));
            } else {
                file.addEnumType(enumeration((EnumElement) type));
            }
        }
        parsed.getServices().forEach(service -> file.addService(service(service)));
        return file.addAllExtension(extensions(parsed.getExtendDeclarations())).build();
    }

    private DescriptorProto message(MessageElement parsed, int depth) {
        SchemaLimits.checkDepth(depth);
        if (!parsed.getGroups().isEmpty()
                || parsed.getOneOfs().stream()
                        .anyMatch(oneof -> !oneof.getGroups().isEmpty())) {
            throw new IllegalArgumentException(NO_GROUPS);
        }
        DescriptorProto.Builder message = DescriptorProto.newBuilder().setName(parsed.getName());
        ProtoOptions.set(parsed.getOptions(), message::getOptionsBuilder);
        // Records name a nested message by its place, and the entries of a map take a place too.
        Map<Location, DescriptorProto> nested = new TreeMap<>(TEXT_ORDER);
        for (TypeElement type : parsed.getNestedTypes()) {
            if (type instanceof MessageElement inner) {
                nested.put(inner.getLocation(), message(inner, depth + 1));
            } else {
                message.addEnumType(enumeration((EnumElement) type));
            }
        }
        addFields(parsed, message, nested);
        for (ReservedElement reserved : parsed.getReserveds()) {
            for (Object value : reserved.getValues()) {
                if (value instanceof String name) {
                    message.addReservedName(name);
                } else {
                    message.addReservedRangeBuilder()
                            .setStart(range(value).getFirst())
                            .setEnd(range(value).getLast() + 1);
                }
            }
        }
        parsed.getExtensions().stream()
                .flatMap(extensions -> extensions.getValues().stream())
                .map(ProtoTranslator::range)
                .forEach(range -> message.addExtensionRangeBuilder()
                        .setStart(range.getFirst())
                        .setEnd(range.getLast() + 1));
        return message.addAllNestedType(nested.values())
                .addAllExtension(extensions(parsed.getExtendDeclarations()))
                .build();
    }

    private void addFields(
            MessageElement parsed, DescriptorProto.Builder message, Map<Location, DescriptorProto> nested) {
        Map<Location, FieldDescriptorProto> fields = new TreeMap<>(TEXT_ORDER);
        for (OneOfElement oneof : parsed.getOneOfs()) {
            int index = message.getOneofDeclCount();
            ProtoOptions.set(
                    oneof.getOptions(), message.addOneofDeclBuilder().setName(oneof.getName())::getOptionsBuilder);
            oneof.getFields()
                    .forEach(field -> fields.put(
                            field.getLocation(),
                            field(field).setOneofIndex(index).build()));
        }
        for (FieldElement element : parsed.getFields()) {
            FieldDescriptorProto.Builder field = field(element);
            Matcher map = MAP.matcher(element.getType());
            if (map.matches()) {
                DescriptorProto.Builder entry = DescriptorProto.newBuilder()
                        .setName(ProtoNames.camelCase(element.getName(), true) + "Entry")
                        .addField(field("key", 1, map.group(1)))
                        .addField(field("value", 2, map.group(2)));
                entry.getOptionsBuilder().setMapEntry(true);
                nested.put(element.getLocation(), entry.build());
                field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED).setTypeName(entry.getName());
            } else if (isProto3 && element.getLabel() == Field.Label.OPTIONAL) {
                field.setProto3Optional(true).setOneofIndex(message.getOneofDeclCount());
                message.addOneofDeclBuilder().setName("_" + element.getName());
            }
            fields.put(element.getLocation(), field.build());
        }
        message.addAllField(fields.values());
    }

    private static IntRange range(Object value) {
        return value instanceof Integer single ? new IntRange(single, single) : (IntRange) value;
    }

    private static FieldDescriptorProto.Builder field(FieldElement parsed) {
        FieldDescriptorProto.Builder field = field(parsed.getName(), parsed.getTag(), parsed.getType());
        if (parsed.getLabel() == Field.Label.REPEATED || parsed.getLabel() == Field.Label.REQUIRED) {
            field.setLabel(FieldDescriptorProto.Label.valueOf(
                    "LABEL_" + parsed.getLabel().name()));
        }
        String given = parsed.getDefaultValue();
        if (given != null) {
            field.setDefaultValue(
                    parsed.getType().equals("bytes") ? TextFormat.escapeBytes(given.getBytes(ISO_8859_1)) : given);
        }
        if (parsed.getJsonName() != null) {
            field.setJsonName(parsed.getJsonName());
        }
        ProtoOptions.set(parsed.getOptions(), field::getOptionsBuilder);
        return field;
    }

    private static FieldDescriptorProto.Builder field(String name, int number, String type) {
        FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder()
                .setName(name)
                .setNumber(number)
                .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
        return SCALARS.contains(type)
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }

    private static List<FieldDescriptorProto> extensions(List<ExtendElement> declarations) {
        return declarations.stream()
                .flatMap(extend -> extend.getFields().stream()
                        .map(field -> field(field).setExtendee(extend.getName()).build()))
                .toList();
    }

    private static EnumDescriptorProto enumeration(EnumElement parsed) {
        EnumDescriptorProto.Builder type = EnumDescriptorProto.newBuilder().setName(parsed.getName());
        ProtoOptions.set(parsed.getOptions(), type::getOptionsBuilder);
        for (EnumConstantElement constant : parsed.getConstants()) {
            ProtoOptions.set(
                    constant.getOptions(),
                    type.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag())::getOptionsBuilder);
        }
        parsed.getReserveds().stream()
                .flatMap(reserved -> reserved.getValues().stream())
                .forEach(value -> {
                    if (value instanceof String name) {
                        type.addReservedName(name);
                    } else {
                        // Unlike a message's, an enum's range includes its end.
                        type.addReservedRangeBuilder()
                                .setStart(range(value).getFirst())
                                .setEnd(range(value).getLast());
                    }
                });
        return type.build();
    }

    private static ServiceDescriptorProto service(ServiceElement parsed) {
        ServiceDescriptorProto.Builder service =
                ServiceDescriptorProto.newBuilder().setName(parsed.getName());
        ProtoOptions.set(parsed.getOptions(), service::getOptionsBuilder);
        for (RpcElement rpc : parsed.getRpcs()) {
            MethodDescriptorProto.Builder method = service.addMethodBuilder()
                    .setName(rpc.getName())
                    .setInputType(rpc.getRequestType())
                    .setOutputType(rpc.getResponseType())
                    .setClientStreaming(rpc.getRequestStreaming())
                    .setServerStreaming(rpc.getResponseStreaming());
            ProtoOptions.set(rpc.getOptions(), method::getOptionsBuilder);
        }
        return service.build();
    }
}
