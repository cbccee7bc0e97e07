package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record's metadata, computed only when something asks for it. */
final class RecordView extends AbstractMap<String, Object> {
    /** The content of a record with no value. An output that meets this very array writes no value either. */
    static final byte[] TOMBSTONE = new byte[0];

    private static final int HEADER_OVERHEAD_BYTES = 96;
    private static final List<String> NAMES = List.of(
            "kafka_key",
            "kafka_topic",
            "kafka_partition",
            "kafka_offset",
            "kafka_lag",
            "kafka_timestamp_unix",
            "kafka_timestamp_ms",
            "kafka_timestamp_unix_ms",
            "kafka_tombstone_message");

    private final ConsumerRecord<byte[], byte[]> record;
    private final InputFields.Reading reading;
    private final long endOffset;

    RecordView(ConsumerRecord<byte[], byte[]> record, InputFields.Reading reading, long endOffset) {
        this.record = record;
        this.reading = reading;
        this.endOffset = endOffset;
    }

    /** Reading a header also copies it, after which it no longer keeps the whole fetch response in memory. */
    static int headerBytes(ConsumerRecord<?, ?> record) {
        int bytes = 0;
        for (Header header : record.headers().toArray()) {
            bytes += HEADER_OVERHEAD_BYTES
                    + header.key().length()
                    + (header.value() == null ? 0 : header.value().length);
        }
        return bytes;
    }

    @Override
    public @Nullable Object get(Object name) {
        return name instanceof String text ? valueOf(text) : null;
    }

    private @Nullable Object valueOf(String name) {
        return switch (name) {
            case "kafka_key" -> key();
            case "kafka_topic" -> record.topic();
            case "kafka_partition" -> Long.valueOf(record.partition());
            case "kafka_offset" -> Long.valueOf(record.offset());
            case "kafka_lag" -> Long.valueOf(Math.max(0, endOffset - record.offset() - 1));
            case "kafka_timestamp_unix" -> Long.valueOf(Math.floorDiv(record.timestamp(), 1000));
            case "kafka_timestamp_ms", "kafka_timestamp_unix_ms" -> Long.valueOf(record.timestamp());
            case "kafka_tombstone_message" -> Boolean.valueOf(record.value() == null);
            default -> header(name);
        };
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        Map<String, Object> all = new LinkedHashMap<>();
        NAMES.forEach(name -> all.put(name, requireNonNull(valueOf(name))));
        record.headers().forEach(header -> all.computeIfAbsent(header.key(), this::header));
        return Collections.unmodifiableMap(all).entrySet();
    }

    private Object key() {
        byte[] key = record.key() == null ? new byte[0] : record.key();
        return reading.dialect() == KafkaDialect.REDPANDA ? key : text(key);
    }

    private @Nullable Object header(String name) {
        List<Object> values = new ArrayList<>();
        record.headers().headers(name).forEach(header -> values.add(text(header.value())));
        if (values.isEmpty()) {
            return null;
        }
        return reading.multiHeader() ? values : values.get(values.size() - 1);
    }

    private static Object text(byte @Nullable [] bytes) {
        return bytes == null ? "" : Json.toText(bytes);
    }
}
