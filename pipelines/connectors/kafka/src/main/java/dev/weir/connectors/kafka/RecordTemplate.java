package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** How a message becomes a record. Without {@code sendsAsHeader}, its metadata is not even looked at. */
record RecordTemplate(
        Interpolation topic,
        Optional<Interpolation> key,
        Optional<Interpolation> partition,
        Optional<Interpolation> timestampMillis,
        Optional<Interpolation> timestampSeconds,
        Optional<MetadataFilter> sendsAsHeader,
        Map<String, String> staticHeaders,
        Optional<Mapping> tracingMap,
        Optional<Mapping> tombstone) {
    private static final List<Message> NO_SPAN = List.of(Message.of("{}"));

    /** Throws {@link IllegalArgumentException} if a field cannot be computed. */
    ProducerRecord<byte[], byte[]> fill(List<Message> batch, int index) {
        Message message = tracingMap.isPresent() ? traced(batch.get(index), tracingMap.get()) : batch.get(index);
        byte[] keyBytes = key.isPresent() ? key.get().bytes(batch, index) : null;
        Long chosen = number("partition", partition, batch, index);
        Long seconds = number("timestamp", timestampSeconds, batch, index);
        return new ProducerRecord<>(
                topic.text(batch, index),
                chosen == null ? null : Math.toIntExact(chosen),
                seconds == null ? number("timestamp_ms", timestampMillis, batch, index) : Long.valueOf(seconds * 1000),
                keyBytes == null || keyBytes.length == 0 ? null : keyBytes,
                message.bytes() == RecordView.TOMBSTONE
                                || (tombstone.isPresent() && tombstone.get().check(batch, index))
                        ? null
                        : message.bytes(),
                headers(message));
    }

    private static Message traced(Message message, Mapping mapping) {
        MappingResult result = mapping.mapOnto(message, NO_SPAN, 0);
        return result.isDeleted() ? message : message.withResult(result);
    }

    private List<Header> headers(Message message) {
        List<Header> headers = new ArrayList<>();
        sendsAsHeader.ifPresent(filter ->
                filter.forEach(message, (name, value) -> headers.add(new RecordHeader(name, Json.toBytes(value)))));
        staticHeaders.forEach((name, value) -> headers.add(new RecordHeader(name, value.getBytes(UTF_8))));
        return headers;
    }

    private static @Nullable Long number(String name, Optional<Interpolation> field, List<Message> batch, int index) {
        try {
            return field.isPresent() ? Long.valueOf(field.get().text(batch, index)) : null;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(name + " is not a whole number", e);
        }
    }
}
