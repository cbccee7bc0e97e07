package dev.weir.admin.records;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * As much of one record as a page has room for.
 *
 * @param timestamp negative if it has none
 * @param headers the first of its {@code headerCount}
 */
public record RecordExcerpt(
        TopicPartition partition,
        long offset,
        long timestamp,
        @Nullable Bytes key,
        @Nullable Bytes value,
        List<Header> headers,
        int headerCount) {

    /** The start of a field that has {@code length} bytes. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Bytes(byte[] start, int length) {
        public boolean isCut() {
            return start.length < length;
        }

        private static @Nullable Bytes cut(@Nullable Bytes bytes, int most) {
            return bytes == null || bytes.start.length <= most
                    ? bytes
                    : new Bytes(Arrays.copyOf(bytes.start, most), bytes.length);
        }
    }

    public record Header(String name, @Nullable Bytes value) {}

    /** What a header costs beside its bytes, which bounds their number too. */
    static final int HEADER_BYTES = 64;

    boolean isCut() {
        return (key != null && key.isCut())
                || (value != null && value.isCut())
                || headers.size() < headerCount
                || headers.stream()
                        .anyMatch(header ->
                                header.value() != null && header.value().isCut());
    }

    /** The value gets {@code maxBytes}, and the key and the headers a quarter of that each. */
    RecordExcerpt cutTo(int maxBytes) {
        List<Header> kept = new ArrayList<>();
        int room = maxBytes / 4;
        for (Header header : headers) {
            room -= HEADER_BYTES + header.name().length();
            if (room < 0) {
                break;
            }
            kept.add(new Header(header.name(), Bytes.cut(header.value(), room)));
            room -= header.value() == null ? 0 : header.value().start().length;
        }
        return new RecordExcerpt(
                partition,
                offset,
                timestamp,
                Bytes.cut(key, maxBytes / 4),
                Bytes.cut(value, maxBytes),
                kept,
                headerCount);
    }
}
