package dev.weir.schemas.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a file can see, and Protobuf's rule for finding one: from the innermost scope outwards. */
final class ProtoNames {
    private final Set<String> symbols = new HashSet<>();

    ProtoNames(FileDescriptor root) {
        for (FileDescriptor file : withImports(root)) {
            for (String name = file.getPackage(); !name.isEmpty(); name = parentOf(name)) {
                symbols.add(name);
            }
            file.getEnumTypes().forEach(type -> symbols.add(type.getFullName()));
            file.getServices().forEach(service -> symbols.add(service.getFullName()));
            withNested(file.getMessageTypes()).forEach(message -> {
                symbols.add(message.getFullName());
                message.getEnumTypes().forEach(type -> symbols.add(type.getFullName()));
            });
        }
    }

    /** The name without the file's package, unless something nearer to the scope would be found in its place. */
    String nameFor(GenericDescriptor type, String scope, String ownPackage) {
        String full = type.getFullName();
        boolean isLocal = !ownPackage.isEmpty() && type.getFile().getPackage().equals(ownPackage);
        List<String> candidates = isLocal
                ? List.of(type.getName(), full.substring(ownPackage.length() + 1), full)
                : List.of(type.getName(), full);
        return candidates.stream()
                .filter(name -> full.equals(lookUp(name, scope)))
                .findFirst()
                .orElse("." + full);
    }

    private String lookUp(String name, String scope) {
        String first = name.split("\\.", 2)[0];
        for (String outer = scope; !outer.isEmpty(); outer = parentOf(outer)) {
            if (symbols.contains(outer + "." + first)) {
                return outer + "." + name;
            }
        }
        return name;
    }

    private static String parentOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    static Set<FileDescriptor> withImports(FileDescriptor root) {
        Set<FileDescriptor> files = new LinkedHashSet<>();
        Queue<FileDescriptor> waiting = new ArrayDeque<>(List.of(root));
        while (!waiting.isEmpty()) {
            FileDescriptor file = waiting.remove();
            if (files.add(file)) {
                waiting.addAll(file.getDependencies());
            }
        }
        return files;
    }

    static Stream<Descriptor> withNested(List<Descriptor> messages) {
        return messages.stream()
                .flatMap(message -> Stream.concat(Stream.of(message), withNested(message.getNestedTypes())));
    }

    /** The file with each type named in full and marked as a message or an enum, as other languages' libraries need it. */
    static FileDescriptorProto qualified(FileDescriptor file) {
        FileDescriptorProto.Builder proto = file.toProto().toBuilder();
        file.getMessageTypes().forEach(message -> qualify(message, proto.getMessageTypeBuilder(message.getIndex())));
        file.getExtensions().forEach(field -> qualify(field, proto.getExtensionBuilder(field.getIndex())));
        for (ServiceDescriptor service : file.getServices()) {
            service.getMethods()
                    .forEach(method -> proto.getServiceBuilder(service.getIndex())
                            .getMethodBuilder(method.getIndex())
                            .setInputType("." + method.getInputType().getFullName())
                            .setOutputType("." + method.getOutputType().getFullName()));
        }
        return proto.build();
    }

    private static void qualify(Descriptor message, DescriptorProto.Builder proto) {
        message.getNestedTypes().forEach(nested -> qualify(nested, proto.getNestedTypeBuilder(nested.getIndex())));
        message.getFields().forEach(field -> qualify(field, proto.getFieldBuilder(field.getIndex())));
        message.getExtensions().forEach(field -> qualify(field, proto.getExtensionBuilder(field.getIndex())));
    }

    private static void qualify(FieldDescriptor field, FieldDescriptorProto.Builder proto) {
        proto.setType(field.getType().toProto()).setJsonName(field.getJsonName());
        GenericDescriptor type = typeOf(field);
        if (type != null) {
            proto.setTypeName("." + type.getFullName());
        }
        if (field.isExtension()) {
            proto.setExtendee("." + field.getContainingType().getFullName());
        }
    }

    /** Null for a scalar. */
    static @Nullable GenericDescriptor typeOf(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case MESSAGE -> field.getMessageType();
            case ENUM -> field.getEnumType();
            default -> null;
        };
    }

    /** As protoc turns a field's name into its JSON name, or into the name of a map's entries. */
    static String camelCase(String name, boolean capitalized) {
        StringBuilder result = new StringBuilder();
        boolean upper = capitalized;
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            if (letter != '_') {
                result.append(upper ? Character.toUpperCase(letter) : letter);
            }
            upper = letter == '_';
        }
        return result.toString();
    }
}
