package dev.weir.cli.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.CommandFailure;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** The layout of {@code --template}, with the letters that kcat and rpk share, and those of each that do not clash. */
record OutputTemplate(List<Part> parts) {
    private static final Pattern TOKEN = Pattern.compile("[%\\\\].?|[^%\\\\]+", Pattern.DOTALL);
    private static final Map<String, String> ESCAPES =
            Map.of("%%", "%", "\\\\", "\\", "\\n", "\n", "\\r", "\r", "\\t", "\t", "\\0", "\0");

    interface Content {
        byte @Nullable [] of(ConsumerRecord<byte[], byte[]> record);
    }

    record Part(Content content, boolean isField) {}

    /** A template with no line break and no NUL gets a line break at its end. */
    static OutputTemplate parse(String text) {
        List<Part> parts = new ArrayList<>();
        boolean separates = false;
        for (Matcher tokens = TOKEN.matcher(text); tokens.find(); ) {
            String token = tokens.group();
            if (ESCAPES.containsKey(token) || !(token.startsWith("%") || token.startsWith("\\"))) {
                String literal = ESCAPES.getOrDefault(token, token);
                separates |= literal.contains("\n") || literal.contains("\0");
                parts.add(literal(literal));
            } else {
                parts.add(new Part(field(token), true));
            }
        }
        if (!separates) {
            parts.add(literal("\n"));
        }
        return new OutputTemplate(List.copyOf(parts));
    }

    private static Part literal(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new Part(record -> bytes, false);
    }

    private static Content field(String token) {
        return switch (token) {
            case "%k" -> ConsumerRecord::key;
            case "%v", "%s" -> ConsumerRecord::value;
            case "%K" -> text(ConsumerRecord::serializedKeySize);
            case "%V", "%S" -> text(ConsumerRecord::serializedValueSize);
            case "%t" -> text(ConsumerRecord::topic);
            case "%p" -> text(ConsumerRecord::partition);
            case "%o" -> text(ConsumerRecord::offset);
            case "%T", "%d" -> text(ConsumerRecord::timestamp);
            case "%h" -> OutputTemplate::headers;
            default ->
                throw CommandFailure.usage("--template cannot have '" + token
                        + "'; expected %k, %v, %t, %p, %o, %T, %h, %K, %V, %%, \\n, \\r, \\t, \\0 or \\\\");
        };
    }

    private static Content text(Function<ConsumerRecord<byte[], byte[]>, Object> field) {
        return record -> field.apply(record).toString().getBytes(UTF_8);
    }

    private static byte[] headers(ConsumerRecord<byte[], byte[]> record) {
        var out = new ByteArrayOutputStream();
        String separator = "";
        for (Header header : record.headers()) {
            out.writeBytes((separator + header.key() + "=").getBytes(UTF_8));
            out.writeBytes(requireNonNullElse(header.value(), new byte[0]));
            separator = ",";
        }
        return out.toByteArray();
    }
}
