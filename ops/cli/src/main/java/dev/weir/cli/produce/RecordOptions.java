package dev.weir.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.TimeText;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.schemas.RecordMismatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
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
            names = {"-K", "--key-delimiter"},
            paramLabel = "TEXT",
            description = "Each line is a key, this text and a value. \\t is a tab.")
    @Nullable
    String keyDelimiter;

    @Option(
            names = "--timestamp-field",
            paramLabel = "PATH",
            description = "Take each timestamp from this field: milliseconds since 1970, or an RFC 3339 time. "
                    + "Apache Kafka's retention counts from it, so there old events need a long retention.ms.")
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

    void check(boolean isCsv) {
        if (keyDelimiter != null && (key != null || keyField != null || isCsv)) {
            throw CommandFailure.usage(
                    "--key-delimiter is for lines that begin with their key, and cannot go with --key, --key-field or CSV");
        }
        if (keyDelimiter != null && (keyDelimiter.isEmpty() || keyDelimiter.contains("\n"))) {
            throw CommandFailure.usage("--key-delimiter must be some text within a line");
        }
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
            PartitionList.requireExists(topic, partition, partitionCount);
        }
    }

    ProducerRecord<byte[], byte[]> toRecord(String topic, byte[] line, UnaryOperator<byte[]> encoder) throws BadLine {
        byte[] value = line;
        byte[] recordKey;
        if (keyDelimiter == null) {
            String text = keyField == null ? key : JsonField.read(line, keyField);
            recordKey = text == null ? null : text.getBytes(UTF_8);
        } else {
            byte[] delimiter = keyDelimiter.replace("\\t", "\t").getBytes(UTF_8);
            int at = indexOf(delimiter, line);
            // An empty key would send all such records to one partition.
            recordKey = at == 0 ? null : Arrays.copyOf(line, at);
            value = Arrays.copyOfRange(line, at + delimiter.length, line.length);
        }
        Long timestamp = timestampField == null ? null : timestamp(value, timestampField);
        try {
            value = encoder.apply(value);
        } catch (RecordMismatch misfit) {
            throw new BadLine(String.valueOf(misfit.getMessage()));
        }
        var record = new ProducerRecord<>(topic, partition, timestamp, recordKey, value);
        for (String header : headers) {
            int equals = header.indexOf('=');
            record.headers()
                    .add(
                            header.substring(0, equals),
                            header.substring(equals + 1).getBytes(UTF_8));
        }
        return record;
    }

    private int indexOf(byte[] delimiter, byte[] line) throws BadLine {
        for (int at = 0; at + delimiter.length <= line.length; at++) {
            if (line[at] == delimiter[0]
                    && Arrays.equals(line, at, at + delimiter.length, delimiter, 0, delimiter.length)) {
                return at;
            }
        }
        throw new BadLine("no '" + keyDelimiter + "' ends its key; for a record without a key, begin the line with it");
    }

    private static long timestamp(byte[] line, String field) throws BadLine {
        String text = String.valueOf(JsonField.read(line, field));
        long millis = TimeText.parseAbsolute(text)
                .map(time -> time.toInstant().toEpochMilli())
                .orElse(-1L);
        if (millis < 0) {
            throw new BadLine(
                    "field '%s' is '%s'; expected milliseconds (not seconds) since 1970, or a later time with its zone"
                            .formatted(field, text));
        }
        return millis;
    }
}
