package dev.weir.schemas.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.internal.parser.OptionElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Options, between text and descriptors. Protobuf's own take effect. Others are kept as they were written, and not checked. */
final class ProtoOptions {
    private static final int UNINTERPRETED = 999;

    private final ExtensionRegistry extensions = ExtensionRegistry.newInstance();

    /** For printing the options of this file. */
    ProtoOptions(FileDescriptor root) {
        for (FileDescriptor file : ProtoNames.withImports(root)) {
            Stream.concat(
                            file.getExtensions().stream(),
                            ProtoNames.withNested(file.getMessageTypes())
                                    .flatMap(message -> message.getExtensions().stream()))
                    .forEach(this::register);
        }
    }

    private void register(FieldDescriptor extension) {
        if (extension.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
            extensions.add(extension, DynamicMessage.getDefaultInstance(extension.getMessageType()));
        } else {
            extensions.add(extension);
        }
    }

    /** The builder is asked for only if there are options, since that alone would mark them as present. */
    static void set(List<OptionElement> options, Supplier<Message.Builder> target) {
        for (OptionElement option : options) {
            Message.Builder builder = target.get();
            FieldDescriptor field = option.isParenthesized()
                    ? null
                    : builder.getDescriptorForType().findFieldByName(option.getName());
            if (field == null || field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                builder.addRepeatedField(
                        builder.getDescriptorForType().findFieldByNumber(UNINTERPRETED), uninterpreted(option));
                continue;
            }
            try {
                TextFormat.merge(option.getName() + ": " + textOf(option), builder);
            } catch (TextFormat.ParseException wrongType) {
                throw new IllegalArgumentException(
                        "the option " + option.getName() + " cannot be " + textOf(option), wrongType);
            }
        }
    }

    private static UninterpretedOption uninterpreted(OptionElement option) {
        UninterpretedOption.Builder result = UninterpretedOption.newBuilder();
        for (OptionElement part = option; ; part = (OptionElement) part.getValue()) {
            result.addNameBuilder().setNamePart(part.getName()).setIsExtension(part.isParenthesized());
            if (part.getKind() != OptionElement.Kind.OPTION) {
                return result.setAggregateValue(textOf(part)).build();
            }
        }
    }

    private static String textOf(OptionElement option) {
        return option.getKind() == OptionElement.Kind.STRING
                        || option.getKind() == OptionElement.Kind.MAP
                        || option.getKind() == OptionElement.Kind.LIST
                ? valueText(option.getValue())
                : option.getValue().toString();
    }

    private static String valueText(Object value) {
        if (value instanceof Map<?, ?> fields) {
            return fields.entrySet().stream()
                    .map(field -> field.getKey() + ": " + valueText(field.getValue()))
                    .collect(joining(", ", "{", "}"));
        } else if (value instanceof List<?> items) {
            return items.stream().map(ProtoOptions::valueText).collect(joining(", ", "[", "]"));
        }
        return value instanceof OptionElement.OptionPrimitive primitive
                ? primitive.getValue().toString()
                : quoted(value.toString());
    }

    static String quoted(String text) {
        StringBuilder result = new StringBuilder("\"");
        text.chars()
                .forEach(letter -> result.append(
                        letter < ' '
                                ? "\\%03o".formatted(letter)
                                : letter == '"' || letter == '\\' ? "\\" + (char) letter : Character.toString(letter)));
        return result.append('"').toString();
    }

    /** Each as {@code name = value}. A descriptor from protoc holds custom options as bytes, which the file's imports explain. */
    List<String> print(Message options) {
        List<String> printed = new ArrayList<>();
        try {
            DynamicMessage.parseFrom(options.getDescriptorForType(), options.toByteString(), extensions)
                    .getAllFields()
                    .forEach((field, value) -> {
                        if (field.getNumber() != UNINTERPRETED) {
                            String name = field.isExtension() ? "(" + field.getFullName() + ")" : field.getName();
                            (value instanceof List<?> many ? many : List.of(value))
                                    .forEach(one -> printed.add(name + " = " + printValue(one)));
                        }
                    });
        } catch (InvalidProtocolBufferException malformed) {
            throw new IllegalArgumentException("an option is malformed", malformed);
        }
        for (Object kept :
                (List<?>) options.getField(options.getDescriptorForType().findFieldByNumber(UNINTERPRETED))) {
            UninterpretedOption option = (UninterpretedOption) kept;
            printed.add(option.getNameList().stream()
                            .map(part -> part.getIsExtension() ? "(" + part.getNamePart() + ")" : part.getNamePart())
                            .collect(joining("."))
                    + " = " + option.getAggregateValue());
        }
        return printed;
    }

    private static String printValue(Object value) {
        if (value instanceof Message message) {
            return "{" + TextFormat.printer().escapingNonAscii(false).shortDebugString(message) + "}";
        } else if (value instanceof ByteString bytes) {
            return '"' + TextFormat.escapeBytes(bytes) + '"';
        }
        return value instanceof String text
                ? quoted(text)
                : value.toString().replace("E", value instanceof Number ? "e" : "E");
    }
}
