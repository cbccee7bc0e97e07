package dev.weir.schemas.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;

/** Writes a descriptor as text, from which the same messages come back in the same places. Comments are not in a descriptor. */
final class ProtoPrinter {
    private final StringBuilder out = new StringBuilder();
    private final FileDescriptor file;
    private final ProtoNames names;
    private final ProtoOptions options;
    private final boolean sorts;
    private final boolean isProto3;
    private int depth;

    private ProtoPrinter(FileDescriptor file, boolean sorts) {
        this.file = file;
        this.sorts = sorts;
        names = new ProtoNames(file);
        options = new ProtoOptions(file);
        isProto3 = file.toProto().getSyntax().equals("proto3");
    }

    /** With {@code sorts}, imports and options are in alphabetical order, and fields and enum values in that of their numbers. */
    static String print(FileDescriptor file, boolean sorts) {
        return new ProtoPrinter(file, sorts).whole();
    }

    private String whole() {
        line("syntax = \"" + (isProto3 ? "proto3" : "proto2") + "\";");
        if (!file.getPackage().isEmpty()) {
            line("package " + file.getPackage() + ";");
        }
        List<FileDescriptor> imports = ordered(file.getDependencies(), Comparator.comparing(FileDescriptor::getName));
        paragraph(() -> {
            imports.stream()
                    .filter(other -> !file.getPublicDependencies().contains(other))
                    .forEach(other -> line("import " + ProtoOptions.quoted(other.getName()) + ";"));
            imports.stream()
                    .filter(file.getPublicDependencies()::contains)
                    .forEach(other -> line("import public " + ProtoOptions.quoted(other.getName()) + ";"));
        });
        paragraph(() -> optionLines(file.getOptions()));
        file.getMessageTypes().forEach(message -> paragraph(() -> message(message)));
        file.getEnumTypes().forEach(type -> paragraph(() -> enumeration(type)));
        paragraph(() -> extensions(file.getExtensions(), file.getPackage()));
        file.getServices().forEach(service -> paragraph(() -> service(service)));
        return out.toString();
    }

    private void message(Descriptor message) {
        DescriptorProto proto = message.toProto();
        block("message " + message.getName(), () -> {
            optionLines(message.getOptions());
            proto.getReservedRangeList()
                    .forEach(range -> line("reserved " + range(range.getStart(), range.getEnd() - 1) + ";"));
            proto.getReservedNameList().forEach(name -> line("reserved " + ProtoOptions.quoted(name) + ";"));
            fieldsAndNested(message);
            message.getEnumTypes().forEach(this::enumeration);
            proto.getExtensionRangeList()
                    .forEach(range -> line("extensions " + range(range.getStart(), range.getEnd() - 1) + ";"));
            extensions(message.getExtensions(), message.getFullName());
        });
    }

    /** A map stands for a nested message, so the messages that come before that one are printed before the map. */
    private void fieldsAndNested(Descriptor message) {
        Queue<Descriptor> nested = new ArrayDeque<>(message.getNestedTypes());
        Set<OneofDescriptor> printed = new HashSet<>();
        for (FieldDescriptor field : byNumber(message.getFields())) {
            OneofDescriptor oneof = field.toProto().getProto3Optional() ? null : field.getContainingOneof();
            if (oneof == null) {
                for (Descriptor next = field.isMapField() ? nested.poll() : null;
                        next != null && !next.getOptions().getMapEntry();
                        next = nested.poll()) {
                    message(next);
                }
                field(field, message.getFullName());
            } else if (printed.add(oneof)) {
                block("oneof " + oneof.getName(), () -> {
                    optionLines(oneof.getOptions());
                    byNumber(oneof.getFields()).forEach(member -> field(member, message.getFullName()));
                });
            }
        }
        nested.forEach(this::message);
    }

    private void field(FieldDescriptor field, String scope) {
        FieldDescriptorProto proto = field.toProto();
        List<String> settings = new ArrayList<>();
        if (proto.hasDefaultValue()) {
            settings.add("default = "
                    + switch (field.getJavaType()) {
                        case STRING -> ProtoOptions.quoted(proto.getDefaultValue());
                        case BYTE_STRING -> '"' + proto.getDefaultValue() + '"';
                        default -> proto.getDefaultValue();
                    });
        }
        if (!field.getJsonName().equals(ProtoNames.camelCase(field.getName(), false))) {
            settings.add("json_name = " + ProtoOptions.quoted(field.getJsonName()));
        }
        settings.addAll(optionsOf(field.getOptions()));
        String type = field.isMapField()
                ? field.getMessageType().getFields().stream()
                        .map(part -> typeName(part, scope))
                        .collect(joining(", ", "map<", ">"))
                : labelOf(field) + typeName(field, scope);
        line(type + " " + field.getName() + " = " + field.getNumber() + bracketed(settings) + ";");
    }

    private String labelOf(FieldDescriptor field) {
        if (field.isRepeated() || field.isRequired()) {
            return field.isRepeated() ? "repeated " : "required ";
        }
        return (isProto3
                        ? field.toProto().getProto3Optional() && !field.isExtension()
                        : field.getContainingOneof() == null)
                ? "optional "
                : "";
    }

    private String typeName(FieldDescriptor field, String scope) {
        if (field.getType() == FieldDescriptor.Type.GROUP) {
            throw new IllegalArgumentException(ProtoTranslator.NO_GROUPS);
        }
        GenericDescriptor type = ProtoNames.typeOf(field);
        return type == null
                ? field.getType().name().toLowerCase(Locale.ROOT)
                : names.nameFor(type, scope, file.getPackage());
    }

    private void enumeration(EnumDescriptor type) {
        block("enum " + type.getName(), () -> {
            optionLines(type.getOptions());
            type.toProto()
                    .getReservedRangeList()
                    .forEach(range -> line("reserved " + range(range.getStart(), range.getEnd()) + ";"));
            type.toProto().getReservedNameList().forEach(name -> line("reserved " + ProtoOptions.quoted(name) + ";"));
            // The first value is the default, so it stays first.
            for (EnumValueDescriptor value : ordered(
                    type.getValues(),
                    Comparator.comparingLong(each -> each.getIndex() == 0 ? Long.MIN_VALUE : each.getNumber()))) {
                line(value.getName() + " = " + value.getNumber() + bracketed(optionsOf(value.getOptions())) + ";");
            }
        });
    }

    private void extensions(List<FieldDescriptor> fields, String scope) {
        fields.forEach(field -> block(
                "extend " + names.nameFor(field.getContainingType(), scope, file.getPackage()),
                () -> field(field, scope)));
    }

    private void service(ServiceDescriptor service) {
        block("service " + service.getName(), () -> {
            optionLines(service.getOptions());
            for (MethodDescriptor method : service.getMethods()) {
                block(
                        "rpc " + method.getName() + " (" + (method.isClientStreaming() ? "stream " : "")
                                + names.nameFor(method.getInputType(), service.getFullName(), file.getPackage())
                                + ") returns (" + (method.isServerStreaming() ? "stream " : "")
                                + names.nameFor(method.getOutputType(), service.getFullName(), file.getPackage()) + ")",
                        () -> optionLines(method.getOptions()));
            }
        });
    }

    private List<FieldDescriptor> byNumber(List<FieldDescriptor> fields) {
        return ordered(fields, Comparator.comparingInt(FieldDescriptor::getNumber));
    }

    private <T> List<T> ordered(List<T> items, Comparator<T> order) {
        return sorts ? items.stream().sorted(order).toList() : items;
    }

    private List<String> optionsOf(Message declared) {
        return declared.getSerializedSize() == 0
                ? List.of()
                : ordered(options.print(declared), Comparator.comparing(option -> option.split(" ", 2)[0]));
    }

    private void optionLines(Message declared) {
        optionsOf(declared).forEach(option -> line("option " + option + ";"));
    }

    private static String bracketed(List<String> settings) {
        return settings.isEmpty() ? "" : " [" + String.join(", ", settings) + "]";
    }

    private static String range(int first, int last) {
        return first == last ? Integer.toString(first) : first + " to " + last;
    }

    private void paragraph(Runnable content) {
        int start = out.length();
        content.run();
        if (out.length() > start) {
            out.insert(start, '\n');
        }
    }

    private void block(String head, Runnable content) {
        line(head + " {");
        depth++;
        content.run();
        depth--;
        line("}");
    }

    private void line(String text) {
        out.append("  ".repeat(depth)).append(text).append('\n');
    }
}
