package dev.weir.schemas.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UninitializedMessageException;
import com.google.protobuf.util.JsonFormat;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One message type, in Protobuf's own JSON mapping. That writes 64-bit integers as strings, so that no reader rounds them. */
final class ProtobufCodec implements RecordCodec {
    /** The library would work out every digit of such a number. */
    private static final Pattern HUGE_NUMBER = Pattern.compile("[-+]?[\\d.]++[eE][-+]?0*[1-9]\\d{3,}+");

    private final Descriptor type;
    private final JsonFormat.Printer printer;
    private final JsonFormat.Parser parser;

    ProtobufCodec(Descriptor type, JsonFormat.TypeRegistry types, JsonForm form) {
        this.type = type;
        JsonFormat.Printer chosen =
                JsonFormat.printer().usingTypeRegistry(types).omittingInsignificantWhitespace();
        chosen = form.has(JsonForm.Option.PROTO_NAMES) ? chosen.preservingProtoFieldNames() : chosen;
        chosen = form.has(JsonForm.Option.ENUM_NUMBERS) ? chosen.printingEnumsAsInts() : chosen;
        printer = form.has(JsonForm.Option.DEFAULT_VALUES) ? withDefaults(chosen, type) : chosen;
        JsonFormat.Parser strict = JsonFormat.parser().usingTypeRegistry(types);
        parser = form.has(JsonForm.Option.DISCARD_UNKNOWN) ? strict.ignoringUnknownFields() : strict;
    }

    /** Only of fields that cannot tell a default from no value, or an absent field would come back as present. */
    private static JsonFormat.Printer withDefaults(JsonFormat.Printer printer, Descriptor type) {
        Set<FieldDescriptor> fields = ProtoNames.withImports(type.getFile()).stream()
                .flatMap(file -> ProtoNames.withNested(file.getMessageTypes()))
                .flatMap(message -> message.getFields().stream())
                .filter(field -> !field.hasPresence())
                .collect(Collectors.toSet());
        return fields.isEmpty() ? printer : printer.includingDefaultValueFields(fields);
    }

    @Override
    public byte[] toJson(ByteBuffer record) {
        try {
            String json = printer.print(DynamicMessage.parseFrom(type, CodedInputStream.newInstance(record)));
            record.position(record.limit());
            return json.getBytes(UTF_8);
        } catch (IOException | IllegalArgumentException malformed) {
            throw mismatch(malformed.getMessage());
        } catch (StackOverflowError recursion) {
            // Each Any is parsed on its own, so the library's limit does not see the depth.
            throw mismatch("it is nested too deeply");
        }
    }

    @Override
    public byte[] fromJson(byte[] json) {
        // The library's own reader takes much that is not JSON, and ignores whatever follows the first value.
        JsonNode tree = ExactJson.readRecord(json);
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        try {
            checkNumbers(type, tree);
            parser.merge(tree.toString(), message);
            return message.build().toByteArray();
        } catch (InvalidProtocolBufferException | UninitializedMessageException misfit) {
            throw mismatch(misfit.getMessage());
        }
    }

    /** Text is left alone only where it is known to be meant as text. */
    private void checkNumbers(@Nullable Descriptor message, JsonNode json) {
        if (json.isValueNode() && HUGE_NUMBER.matcher(json.asText()).matches()) {
            throw mismatch("the number " + json.asText() + " is out of range");
        } else if (json.isArray()) {
            json.forEach(item -> checkNumbers(message, item));
        }
        for (Map.Entry<String, JsonNode> entry : json.properties()) {
            FieldDescriptor field = message == null ? null : fieldOf(message, entry.getKey());
            if (field == null || field.getJavaType() != FieldDescriptor.JavaType.STRING) {
                checkNumbers(
                        field != null && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
                                ? field.getMessageType()
                                : null,
                        entry.getValue());
            }
        }
    }

    private static @Nullable FieldDescriptor fieldOf(Descriptor message, String key) {
        if (message.getOptions().getMapEntry()) {
            return message.findFieldByNumber(2);
        }
        FieldDescriptor named = message.findFieldByName(key);
        return named != null
                ? named
                : message.getFields().stream()
                        .filter(field -> field.getJsonName().equals(key))
                        .findFirst()
                        .orElse(null);
    }

    private RecordMismatch mismatch(@Nullable String reason) {
        return new RecordMismatch("The record is no valid " + type.getFullName() + ": " + reason);
    }
}
