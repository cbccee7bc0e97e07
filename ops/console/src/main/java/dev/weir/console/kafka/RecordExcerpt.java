package dev.weir.console.kafka;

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
    }

    public record Header(String name, @Nullable Bytes value) {}
}
