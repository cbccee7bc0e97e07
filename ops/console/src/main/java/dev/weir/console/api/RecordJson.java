package dev.weir.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.admin.records.RecordExcerpt;
import dev.weir.console.source.RecordSchemas;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One record as JSON. */
final class RecordJson {
    private RecordJson() {}

    static JsonObject of(RecordExcerpt record, RecordSchemas schemas, int maxDecodedBytes) {
        List<JsonObject> headers = record.headers().stream()
                .map(header -> JsonObject.of("name", header.name()).and("value", bytesOf(header.value())))
                .toList();
        return JsonObject.of("partition", record.partition().partition())
                .and("offset", record.offset())
                .and("timestamp", record.timestamp() < 0 ? null : record.timestamp())
                .and("key", decodedOf(record.key(), schemas, maxDecodedBytes / 4))
                .and("value", decodedOf(record.value(), schemas, maxDecodedBytes))
                .and("headers", headers)
                .and("header_count", record.headerCount());
    }

    private static @Nullable JsonObject decodedOf(
            RecordExcerpt.@Nullable Bytes bytes, RecordSchemas schemas, int maxBytes) {
        JsonObject json = bytesOf(bytes);
        if (bytes != null && !bytes.isCut()) {
            schemas.decode(bytes.start()).ifPresent(decoded -> {
                var shown = new RecordExcerpt.Bytes(
                        Arrays.copyOf(decoded.json(), Math.min(maxBytes, decoded.json().length)),
                        decoded.json().length);
                requireNonNull(json)
                        .and("decoded", requireNonNull(bytesOf(shown)).and("schema_id", decoded.schemaId()));
            });
        }
        return json;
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
