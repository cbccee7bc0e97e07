package dev.weir.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.TimeOptions;
import dev.weir.cli.terminal.CommandFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that turn a line into a record. */
final class RecordOptions {
    @Option(
            names = {"-k", "--key"},
            paramLabel = "KEY",
            description = "The key of every record.")
    @Nullable
    String key;

    @Option(
            names = "--key-field",
            paramLabel = "PATH",
            description = "Take each key from this field of a JSON line, such as user.id.")
    @Nullable
    String keyField;

    @Option(
            names = "--timestamp-field",
            paramLabel = "PATH",
            description = "Take each timestamp from this field: milliseconds since 1970, or an RFC 3339 time. "
                    + "Retention counts from it, so old events need a topic with a long retention.ms.")
    @Nullable
    String timestampField;

    @Option(names = "--partition", paramLabel = "N", description = "Write to this partition (default: chosen by key).")
    @Nullable
    Integer partition;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "KEY=VALUE",
            description = "A header of every record; may be repeated.")
    List<String> headers = new ArrayList<>();

    void check() {
        if (key != null && keyField != null) {
            throw CommandFailure.usage("Give --key or --key-field, not both");
        }
        for (String header : headers) {
            if (header.indexOf('=') < 1) {
                throw CommandFailure.usage("--header cannot be '" + header + "'; expected KEY=VALUE");
            }
        }
    }

    void checkPartition(String topic, int partitionCount) {
        if (partition != null) {
            PartitionChoice.requireExists(topic, partition, partitionCount);
        }
    }

    ProducerRecord<byte[], byte[]> toRecord(String topic, byte[] line) throws BadLine {
        String recordKey = keyField == null ? key : JsonField.read(line, keyField);
        Long timestamp = timestampField == null ? null : timestamp(line, timestampField);
        var record = new ProducerRecord<>(
                topic, partition, timestamp, recordKey == null ? null : recordKey.getBytes(UTF_8), line);
        for (String header : headers) {
            int equals = header.indexOf('=');
            record.headers()
                    .add(
                            header.substring(0, equals),
                            header.substring(equals + 1).getBytes(UTF_8));
        }
        return record;
    }

    private static long timestamp(byte[] line, String field) throws BadLine {
        String text = String.valueOf(JsonField.read(line, field));
        long millis = TimeOptions.parseAbsolute(text).map(Instant::toEpochMilli).orElse(-1L);
        if (millis < 0) {
            throw new BadLine(
                    "field '%s' is '%s'; expected milliseconds (not seconds) since 1970, or a later time with its zone"
                            .formatted(field, text));
        }
        return millis;
    }
}
