package dev.weir.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.admin.records.RecordExcerpt;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record as JSON. */
final class RecordJson {
    private RecordJson() {}

    static JsonObject of(RecordExcerpt record) {
        List<JsonObject> headers = record.headers().stream()
                .map(header -> JsonObject.of("name", header.name()).and("value", bytesOf(header.value())))
                .toList();
        return JsonObject.of("partition", record.partition().partition())
                .and("offset", record.offset())
                .and("timestamp", record.timestamp() < 0 ? null : record.timestamp())
                .and("key", bytesOf(record.key()))
                .and("value", bytesOf(record.value()))
                .and("headers", headers)
                .and("header_count", record.headerCount());
    }

    /** Text if it is UTF-8, and else Base64. */
    private static @Nullable JsonObject bytesOf(RecordExcerpt.@Nullable Bytes bytes) {
        if (bytes == null) {
            return null;
        }
        CharBuffer text = CharBuffer.allocate(bytes.start().length);
        // Where it is cut, a character that is cut in two is left out and is no error.
        boolean isText = !UTF_8.newDecoder()
                .decode(ByteBuffer.wrap(bytes.start()), text, !bytes.isCut())
                .isError();
        JsonObject json = isText
                ? JsonObject.of("text", text.flip().toString())
                : JsonObject.of("base64", Base64.getEncoder().encodeToString(bytes.start()));
        return json.and("bytes", bytes.length()).and("cut", bytes.isCut());
    }
}
