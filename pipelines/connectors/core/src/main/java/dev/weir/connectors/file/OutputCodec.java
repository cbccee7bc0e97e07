package dev.weir.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * How messages are joined into a stream.
 *
 * @param delimiter follows each message that does not already end with it
 * @param replaces whether each message takes the place of a file's content
 */
public record OutputCodec(String delimiter, boolean replaces) {
    public static final Field<OutputCodec> FIELD = Field.withDefault(
            "codec",
            Type.string().convert(OutputCodec::of),
            "lines",
            "`lines`, `delim:X`, `append` (no delimiter), or `all-bytes` (each message replaces a file).");

    public static final BatchPolicy WHATEVER_HAS_GATHERED = BatchPolicy.withoutWaiting(0, 1 << 20);

    private static OutputCodec of(String codec) {
        if (codec.startsWith("delim:") && codec.length() > "delim:".length()) {
            return new OutputCodec(codec.substring("delim:".length()), false);
        }
        return switch (codec) {
            case "lines" -> new OutputCodec("\n", false);
            case "append" -> new OutputCodec("", false);
            case "all-bytes" -> new OutputCodec("", true);
            default -> throw new IllegalArgumentException("'" + codec + "' is not lines, delim:X, append or all-bytes");
        };
    }

    public byte[] join(List<Message> messages) {
        byte[] end = delimiter.getBytes(UTF_8);
        int mostBytes = 0;
        for (Message message : messages) {
            mostBytes = Math.addExact(mostBytes, message.bytes().length + end.length);
        }
        ByteBuffer out = ByteBuffer.allocate(mostBytes);
        for (Message message : messages) {
            byte[] bytes = message.bytes();
            out.put(bytes);
            if (!Arrays.equals(bytes, Math.max(0, bytes.length - end.length), bytes.length, end, 0, end.length)) {
                out.put(end);
            }
        }
        return out.hasRemaining() ? Arrays.copyOf(out.array(), out.position()) : out.array();
    }
}
