package dev.weir.cli.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.JsonLines;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Whole records. Bytes that are not UTF-8 go under a name ending in {@code _base64}, so that none is lost. */
final class JsonRecordPrinter implements RecordPrinter {
    private final JsonLines json;
    private final CharsetDecoder strictUtf8 = UTF_8.newDecoder();

    JsonRecordPrinter(OutputStream out) throws IOException {
        json = new JsonLines(out);
    }

    @Override
    public void print(ConsumerRecord<byte[], byte[]> record) throws IOException {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("topic", record.topic());
        object.put("partition", record.partition());
        object.put("offset", record.offset());
        object.put("timestamp", record.timestamp());
        putBytes(object, "key", record.key());
        putBytes(object, "value", record.value());
        object.put(
                "headers",
                Arrays.stream(record.headers().toArray()).map(this::header).toList());
        json.write(object);
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }

    private Map<String, @Nullable Object> header(Header header) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        object.put("key", header.key());
        putBytes(object, "value", header.value());
        return object;
    }

    private void putBytes(Map<String, @Nullable Object> object, String name, byte @Nullable [] bytes) {
        try {
            object.put(
                    name,
                    bytes == null
                            ? null
                            : strictUtf8.decode(ByteBuffer.wrap(bytes)).toString());
        } catch (CharacterCodingException e) {
            object.put(name + "_base64", Base64.getEncoder().encodeToString(bytes));
        }
    }
}
