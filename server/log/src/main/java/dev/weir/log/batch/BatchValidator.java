package dev.weir.log.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Checks what a producer sent for one partition, with Kafka's error codes. Each thread needs its own. */
public final class BatchValidator {
    /** Decompression runs on a loop, so a small request must not be able to keep it busy for long. */
    private static final long MAX_DECOMPRESSED_BYTES = 256L * 1024 * 1024;

    /** The report on a record is many times its size. */
    private static final int MAX_CULPRITS = 1000;

    private long decompressedBytes;

    /** Is shown the schema ids that each record's key and value begin with. */
    public interface SchemaIdVisitor {
        long NULL_FIELD = -1;
        long NO_ID = -2;

        void visit(int index, long keyId, long valueId);
    }

    /** Renews the allowance for decompressed bytes, which all the batches of a request share. */
    public void beginRequest() {
        decompressedBytes = 0;
    }

    /**
     * Returns null if the buffer holds exactly one good batch. Some clients leave the batch's largest timestamp
     * unset; that is corrected in place, since look-ups and retention rely on it.
     */
    public @Nullable BatchRejection check(ByteBuffer bytes, BatchRules rules) {
        return check(bytes, rules, null);
    }

    /** The same, and in the same pass it shows the visitor every record. */
    public @Nullable BatchRejection check(ByteBuffer bytes, BatchRules rules, @Nullable SchemaIdVisitor ids) {
        BatchRejection rejection = checkFraming(bytes);
        if (rejection != null) {
            return rejection;
        }
        BatchHeader batch = new BatchHeader(bytes, bytes.position());
        rejection = checkHeader(batch, rules);
        if (rejection != null) {
            return rejection;
        }
        try (RecordCursor records = new RecordCursor(batch)) {
            if (batch.codecId() == CompressionType.NONE.id) {
                return checkRecords(batch, records, rules, ids, Long.MAX_VALUE);
            }
            try {
                long allowance = Math.max(MAX_DECOMPRESSED_BYTES, rules.maxBytes()) - decompressedBytes;
                return checkRecords(batch, records, rules, ids, allowance);
            } finally {
                decompressedBytes += records.bytesRead();
            }
        } catch (IOException | RuntimeException failure) {
            // Each codec has its own exceptions for bad input, most of them unchecked.
            return BatchRejection.of(Errors.CORRUPT_MESSAGE, "The batch does not decompress: " + failure.getMessage());
        }
    }

    private static @Nullable BatchRejection checkFraming(ByteBuffer bytes) {
        if (!bytes.hasRemaining()) {
            return BatchRejection.of(Errors.INVALID_RECORD, "The partition's records hold no batch");
        }
        BatchHeader batch = new BatchHeader(bytes, bytes.position());
        if (bytes.remaining() > BatchHeader.MAGIC_AT && (batch.magic() == 0 || batch.magic() == 1)) {
            return BatchRejection.of(Errors.INVALID_RECORD, "Only record format 2 is accepted, not " + batch.magic());
        }
        if (bytes.remaining() < BatchHeader.BYTES || batch.sizeInBytes() > bytes.remaining()) {
            return BatchRejection.of(
                    Errors.INVALID_RECORD, "The batch is cut short at " + bytes.remaining() + " bytes");
        }
        if (batch.sizeInBytes() < BatchHeader.BYTES || batch.magic() != BatchHeader.MAGIC) {
            return BatchRejection.of(Errors.CORRUPT_MESSAGE, "The batch has an impossible length or format version");
        }
        if (batch.sizeInBytes() < bytes.remaining()) {
            return BatchRejection.of(Errors.INVALID_RECORD, "A request may hold only one batch for each partition");
        }
        return null;
    }

    private static @Nullable BatchRejection checkHeader(BatchHeader batch, BatchRules rules) {
        if (batch.sizeInBytes() > rules.maxBytes()) {
            return BatchRejection.of(
                    Errors.MESSAGE_TOO_LARGE,
                    "The batch of %d bytes exceeds max.message.bytes of %d"
                            .formatted(batch.sizeInBytes(), rules.maxBytes()));
        }
        if (!batch.matchesItsCrc()) {
            return BatchRejection.of(Errors.CORRUPT_MESSAGE, "The batch's CRC does not match its contents");
        }
        if (batch.codecId() > CompressionType.ZSTD.id) {
            return BatchRejection.of(Errors.UNSUPPORTED_COMPRESSION_TYPE, "There is no codec " + batch.codecId());
        }
        if (batch.codecId() == CompressionType.ZSTD.id && !rules.allowsZstd()) {
            return BatchRejection.of(Errors.UNSUPPORTED_COMPRESSION_TYPE, "zstd needs Produce version 7 or later");
        }
        if (batch.recordCount() <= 0 || batch.lastOffsetDelta() != batch.recordCount() - 1) {
            return BatchRejection.of(
                    Errors.INVALID_RECORD,
                    "The batch counts %d records, but its last offset delta is %d"
                            .formatted(batch.recordCount(), batch.lastOffsetDelta()));
        }
        if (batch.isControl()) {
            return BatchRejection.of(Errors.INVALID_RECORD, "Clients may not write control records");
        }
        if (batch.producerId() >= 0 && (batch.baseSequence() < 0 || batch.producerEpoch() < 0)) {
            return BatchRejection.of(Errors.INVALID_RECORD, "The batch has a producer id, but no sequence or epoch");
        }
        if (batch.hasLogAppendTime()) {
            return BatchRejection.of(
                    Errors.INVALID_TIMESTAMP, "A producer may not set the timestamp type LogAppendTime");
        }
        return null;
    }

    private @Nullable BatchRejection checkRecords(
            BatchHeader batch, RecordCursor records, BatchRules rules, @Nullable SchemaIdVisitor ids, long maxBytes)
            throws IOException {
        if (ids != null) {
            records.readSchemaIds();
        }
        long baseTimestamp = batch.baseTimestamp();
        long maxTimestamp = RecordBatch.NO_TIMESTAMP;
        List<BatchRejection.RecordError> recordErrors = List.of();

        for (int index = 0, count = batch.recordCount(); index < count; index++) {
            try {
                if (!records.nextWithin(maxBytes)) {
                    return BatchRejection.of(
                            Errors.MESSAGE_TOO_LARGE,
                            "The request decompresses to more than " + MAX_DECOMPRESSED_BYTES + " bytes");
                }
            } catch (MalformedRecordException malformed) {
                return BatchRejection.of(List.of(new BatchRejection.RecordError(
                        index, Errors.INVALID_RECORD, "Record " + index + " is malformed: " + malformed.getMessage())));
            }

            if (ids != null) {
                ids.visit(index, records.keyId(), records.valueId());
            }
            long timestamp = baseTimestamp + records.timestampDelta();
            BatchRejection.RecordError recordError = checkRecord(records, index, timestamp, rules);
            if (recordError != null) {
                recordErrors = recordErrors.isEmpty() ? new ArrayList<>() : recordErrors;
                recordErrors.add(recordError);
                if (recordErrors.size() == MAX_CULPRITS) {
                    break;
                }
            }
            maxTimestamp = Math.max(maxTimestamp, timestamp);
        }
        if (!recordErrors.isEmpty()) {
            return BatchRejection.of(recordErrors);
        }
        if (!records.isExhausted()) {
            return BatchRejection.of(Errors.INVALID_RECORD, "The batch has bytes after its last record");
        }
        if (maxTimestamp != batch.maxTimestamp()) {
            batch.restamp(TimestampType.CREATE_TIME, maxTimestamp, batch.records());
        }
        return null;
    }

    private static BatchRejection.@Nullable RecordError checkRecord(
            RecordCursor record, int index, long timestamp, BatchRules rules) {
        if (record.offsetDelta() != index) {
            return new BatchRejection.RecordError(
                    index, Errors.INVALID_RECORD, "Record " + index + " has offset delta " + record.offsetDelta());
        }
        if (rules.requiresKeys() && !record.hasKey()) {
            return new BatchRejection.RecordError(
                    index, Errors.INVALID_RECORD, "A compacted topic takes no record without a key");
        }
        if (timestamp != RecordBatch.NO_TIMESTAMP
                && (timestamp < rules.earliestTimestamp() || timestamp > rules.latestTimestamp())) {
            return new BatchRejection.RecordError(
                    index,
                    Errors.INVALID_TIMESTAMP,
                    "Timestamp %d is outside [%d, %d], the range that message.timestamp.before.max.ms and"
                                    .formatted(timestamp, rules.earliestTimestamp(), rules.latestTimestamp())
                            + " message.timestamp.after.max.ms allow");
        }
        return null;
    }
}
