package dev.weir.schemas.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.util.JsonFormat;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.WireFormat;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One {@code .proto} file with its imports. */
public final class ProtobufSchema implements ParsedSchema {
    private final FileDescriptor file;

    private ProtobufSchema(FileDescriptor file) {
        this.file = file;
    }

    /** Each text is a {@code .proto} file, or its descriptor in base64. The imports are by the names that files use for them. */
    public static ParsedSchema parse(String text, Map<String, String> imports) {
        return new ProtobufSchema(new ProtoLinker(imports).link("default", text));
    }

    /** The text as a literal of a {@code .proto} file. */
    public static String quoted(String text) {
        return ProtoOptions.quoted(text);
    }

    public FileDescriptor file() {
        return file;
    }

    @Override
    public SchemaFormat format() {
        return SchemaFormat.PROTOBUF;
    }

    @Override
    public String canonicalText() {
        return ProtoPrinter.print(file, false);
    }

    @Override
    public String normalizedText() {
        return ProtoPrinter.print(file, true);
    }

    /** The descriptor in base64, which clients ask for with {@code format=serialized}. */
    public String serialized() {
        return Base64.getEncoder().encodeToString(file.toProto().toByteArray());
    }

    @Override
    public RecordCodec codec(JsonForm form) {
        return codec(messageAt(List.of(0)), form);
    }

    /** An {@code Any} in the message may hold any message of this file or of its imports. */
    public RecordCodec codec(Descriptor message, JsonForm form) {
        return new ProtobufCodec(
                message,
                JsonFormat.TypeRegistry.newBuilder()
                        .add(withImportedMessages().toList())
                        .build(),
                form);
    }

    /** The indexes are those of {@link WireFormat}. Throws {@link RecordMismatch} if there is no such message. */
    public Descriptor messageAt(List<Integer> indexes) {
        List<Descriptor> choices = file.getMessageTypes();
        Descriptor message = null;
        for (int index : indexes) {
            if (index >= choices.size()) {
                throw new RecordMismatch("The Protobuf schema has no message with the indexes " + indexes);
            }
            message = choices.get(index);
            choices = message.getNestedTypes();
        }
        return requireNonNull(message);
    }

    /** The name may leave out the package. */
    public Optional<Descriptor> messageNamed(String name) {
        return messages().stream()
                .filter(message -> message.getFullName().equals(name)
                        || message.getFullName().equals(file.getPackage() + "." + name))
                .findFirst();
    }

    /** A message of this file or of any that it imports, by its full name. */
    public Optional<Descriptor> visibleMessage(String fullName) {
        return withImportedMessages()
                .filter(message -> message.getFullName().equals(fullName))
                .findFirst();
    }

    private Stream<Descriptor> withImportedMessages() {
        return ProtoNames.withImports(file).stream().flatMap(each -> ProtoNames.withNested(each.getMessageTypes()));
    }

    /** Those of the file itself, nested ones too, in the order of the text. */
    public List<Descriptor> messages() {
        return ProtoNames.withNested(file.getMessageTypes())
                .filter(message -> !message.getOptions().getMapEntry())
                .toList();
    }

    public static List<Integer> indexesOf(Descriptor message) {
        Deque<Integer> indexes = new ArrayDeque<>();
        for (Descriptor level = message; level != null; level = level.getContainingType()) {
            indexes.addFirst(level.getIndex());
        }
        return List.copyOf(indexes);
    }
}
