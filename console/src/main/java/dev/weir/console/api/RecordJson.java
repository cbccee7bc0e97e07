package dev.weir.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** One record as JSON, cut to a budget that its key, headers and value share. */
final class RecordJson {
    /** What a header costs beside its bytes, which bounds their number too. */
    private static final int HEADER_BYTES = 64;

    private RecordJson() {}

    static Json of(ConsumerRecord<byte[], byte[]> record, int maxBytes) {
        List<Json> headers = new ArrayList<>();
        Header[] all = record.headers().toArray();
        int headerRoom = maxBytes / 4;
        for (Header header : all) {
            headerRoom -= HEADER_BYTES + header.key().length();
            if (headerRoom < 0) {
                break;
            }
            headers.add(Json.of("name", header.key()).and("value", bytesOf(header.value(), headerRoom)));
            headerRoom -= header.value() == null ? 0 : header.value().length;
        }
        return Json.of("partition", record.partition())
                .and("offset", record.offset())
                .and("timestamp", record.timestamp() < 0 ? null : record.timestamp())
                .and("key", bytesOf(record.key(), maxBytes / 4))
                .and("value", bytesOf(record.value(), maxBytes))
                .and("headers", headers)
                .and("header_count", all.length);
    }

    /** Text if it is UTF-8, and else Base64. */
    private static @Nullable Json bytesOf(byte @Nullable [] bytes, int maxBytes) {
        if (bytes == null) {
            return null;
        }
        int length = Math.min(bytes.length, maxBytes);
        boolean whole = length == bytes.length;
        CharBuffer text = CharBuffer.allocate(length);
        // Where it is cut, a character that is cut in two is left out and is no error.
        boolean isText = !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(bytes, 0, length), text, whole)
                .isError();
        Json json = isText
                ? Json.of("text", text.flip().toString())
                : Json.of("base64", Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, length)));
        return json.and("bytes", bytes.length).and("cut", !whole);
    }
}
