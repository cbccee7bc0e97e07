package dev.weir.log.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Record batches, built by Kafka's own client code. */
public final class Batches {
    private Batches() {}

    public static SimpleRecord record(long timestamp, String value) {
        return new SimpleRecord(timestamp, "key".getBytes(UTF_8), value.getBytes(UTF_8));
    }

    /** Records with these values and a fixed timestamp. */
    public static ByteBuffer of(String... values) {
        return of(CompressionType.NONE, records(values));
    }

    public static ByteBuffer of(CompressionType codec, List<SimpleRecord> records) {
        return MemoryRecords.withRecords(Compression.of(codec).build(), records.toArray(SimpleRecord[]::new))
                .buffer();
    }

    public static ByteBuffer idempotent(long producerId, int epoch, int sequence, String... values) {
        return idempotent(CompressionType.NONE, producerId, epoch, sequence, records(values));
    }

    public static ByteBuffer idempotent(
            CompressionType codec, long producerId, int epoch, int sequence, List<SimpleRecord> records) {
        return MemoryRecords.withIdempotentRecords(
                        Compression.of(codec).build(),
                        producerId,
                        (short) epoch,
                        sequence,
                        records.toArray(SimpleRecord[]::new))
                .buffer();
    }

    public static ByteBuffer transactional(long producerId, int epoch, int sequence, String... values) {
        return transactional(producerId, epoch, sequence, records(values));
    }

    public static ByteBuffer transactional(long producerId, int epoch, int sequence, List<SimpleRecord> records) {
        return MemoryRecords.withTransactionalRecords(
                        Compression.NONE, producerId, (short) epoch, sequence, records.toArray(SimpleRecord[]::new))
                .buffer();
    }

    private static List<SimpleRecord> records(String... values) {
        return Arrays.stream(values).map(value -> record(1000, value)).toList();
    }

    /** Decodes whole batches as a client would, checking each CRC. A marker's value is COMMIT or ABORT. */
    public static List<Stored> decode(ByteBuffer bytes) {
        List<Stored> stored = new ArrayList<>();
        for (RecordBatch batch : MemoryRecords.readableRecords(bytes.slice()).batches()) {
            batch.ensureValid();
            for (var record : batch) {
                stored.add(new Stored(
                        record.offset(),
                        record.timestamp(),
                        batch.isControlBatch()
                                ? ControlRecordType.parse(record.key()).name()
                                : UTF_8.decode(record.value()).toString()));
            }
        }
        return stored;
    }

    public record Stored(long offset, long timestamp, String value) {}
}
