package dev.weir.schemas.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaLimits;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes descriptors of a file and of all that it imports. */
final class ProtoLinker {
    /** Any text of a file has a space, a brace or a semicolon. */
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");

    private final Map<String, String> texts;
    private final Map<String, FileDescriptor> linked = new HashMap<>();
    private final Set<String> unfinished = new LinkedHashSet<>();

    ProtoLinker(Map<String, String> texts) {
        this.texts = texts;
    }

    FileDescriptor link(String name, String text) {
        try {
            if (!BASE64.matcher(text.strip()).matches()) {
                return build(ProtoTranslator.translate(name, text));
            }
            FileDescriptorProto given =
                    FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()));
            if (given.getSyntax().equals("editions")) {
                throw new IllegalArgumentException("editions are not supported; use the syntax proto2 or proto3");
            }
            // By way of the text, so that what is checked here is what will be stored.
            return build(ProtoTranslator.translate(name, ProtoPrinter.print(build(given), false)));
        } catch (InvalidSchema named) {
            throw named;
        } catch (InvalidProtocolBufferException | DescriptorValidationException | RuntimeException malformed) {
            throw new InvalidSchema((unfinished.isEmpty() ? "The schema" : "The import " + name)
                    + " is not valid Protobuf: " + malformed.getMessage());
        }
    }

    private FileDescriptor build(FileDescriptorProto file) throws DescriptorValidationException {
        List<FileDescriptor> imports =
                file.getDependencyList().stream().map(this::imported).toList();
        FileDescriptorProto.Builder named = file.toBuilder();
        for (int i = 0; i < imports.size(); i++) {
            named.setDependency(i, imports.get(i).getName());
        }
        // The library looks names up, but leaves them in the descriptor as they were written.
        FileDescriptor[] dependencies = imports.toArray(FileDescriptor[]::new);
        FileDescriptor first = FileDescriptor.buildFrom(named.build(), dependencies);
        return FileDescriptor.buildFrom(ProtoNames.qualified(first), dependencies);
    }

    private FileDescriptor imported(String name) {
        FileDescriptor file = linked.containsKey(name) ? linked.get(name) : BuiltInProtos.compiled(name);
        if (file != null) {
            return file;
        }
        String text = texts.containsKey(name) ? texts.get(name) : BuiltInProtos.text(name);
        if (text == null) {
            throw new InvalidSchema("The schema imports " + name + ", which is not among its references");
        } else if (!unfinished.add(name)) {
            throw new InvalidSchema("The imports form a cycle: " + String.join(", ", unfinished) + ", " + name);
        }
        SchemaLimits.checkDepth(unfinished.size());
        file = link(name, text);
        unfinished.remove(name);
        linked.put(name, file);
        return file;
    }
}
