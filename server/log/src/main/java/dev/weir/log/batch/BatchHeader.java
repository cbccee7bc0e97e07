package dev.weir.log.batch;

import dev.weir.log.disk.Checksums;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.RecordBatch;

/** The header of the batch that begins at {@code start}. Only its first {@link #BYTES} need be in the buffer. */
public record BatchHeader(ByteBuffer bytes, int start) {
    public static final int BYTES = 61;
    public static final byte MAGIC = 2;

    /** The CRC covers the batch from here on. */
    public static final int CHECKED_FROM = 21;

    /** The base offset and the length, which the length does not count. */
    static final int PREFIX_BYTES = 12;

    static final int MAGIC_AT = 16;
    static final int CRC_AT = 17;
    private static final int LENGTH_AT = 8;
    private static final int LEADER_EPOCH_AT = 12;
    private static final int ATTRIBUTES_AT = 21;
    private static final int LAST_OFFSET_DELTA_AT = 23;
    private static final int BASE_TIMESTAMP_AT = 27;
    private static final int MAX_TIMESTAMP_AT = 35;
    private static final int PRODUCER_ID_AT = 43;
    private static final int PRODUCER_EPOCH_AT = 51;
    private static final int BASE_SEQUENCE_AT = 53;
    private static final int RECORD_COUNT_AT = 57;

    private static final int CODEC_MASK = 0x07;
    private static final int LOG_APPEND_TIME = 0x08;
    private static final int TRANSACTIONAL = 0x10;
    private static final int CONTROL = 0x20;

    /** A whole batch that takes up one offset, and has no records, no producer and no timestamp. */
    public static BatchHeader empty(long offset, int leaderEpoch) {
        BatchHeader batch = new BatchHeader(ByteBuffer.allocate(BYTES), 0);
        batch.bytes
                .put(MAGIC_AT, MAGIC)
                .putLong(BASE_TIMESTAMP_AT, RecordBatch.NO_TIMESTAMP)
                .putLong(PRODUCER_ID_AT, RecordBatch.NO_PRODUCER_ID)
                .putShort(PRODUCER_EPOCH_AT, RecordBatch.NO_PRODUCER_EPOCH)
                .putInt(BASE_SEQUENCE_AT, RecordBatch.NO_SEQUENCE);
        batch.place(offset, leaderEpoch);
        batch.recount(0, RecordBatch.NO_TIMESTAMP);
        batch.adoptRecords(CompressionType.NONE);
        return batch;
    }

    public long baseOffset() {
        return bytes.getLong(start);
    }

    public long lastOffset() {
        return baseOffset() + lastOffsetDelta();
    }

    public int lastOffsetDelta() {
        return bytes.getInt(start + LAST_OFFSET_DELTA_AT);
    }

    public int sizeInBytes() {
        return bytes.getInt(start + LENGTH_AT) + PREFIX_BYTES;
    }

    public int leaderEpoch() {
        return bytes.getInt(start + LEADER_EPOCH_AT);
    }

    public byte magic() {
        return bytes.get(start + MAGIC_AT);
    }

    public int crc() {
        return bytes.getInt(start + CRC_AT);
    }

    public int codecId() {
        return attributes() & CODEC_MASK;
    }

    public boolean hasLogAppendTime() {
        return (attributes() & LOG_APPEND_TIME) != 0;
    }

    public boolean isTransactional() {
        return (attributes() & TRANSACTIONAL) != 0;
    }

    public boolean isControl() {
        return (attributes() & CONTROL) != 0;
    }

    private short attributes() {
        return bytes.getShort(start + ATTRIBUTES_AT);
    }

    public long baseTimestamp() {
        return bytes.getLong(start + BASE_TIMESTAMP_AT);
    }

    public long maxTimestamp() {
        return bytes.getLong(start + MAX_TIMESTAMP_AT);
    }

    long timestampOf(long timestampDelta) {
        return hasLogAppendTime() ? maxTimestamp() : baseTimestamp() + timestampDelta;
    }

    /** Negative for a producer that is not idempotent. */
    public long producerId() {
        return bytes.getLong(start + PRODUCER_ID_AT);
    }

    public short producerEpoch() {
        return bytes.getShort(start + PRODUCER_EPOCH_AT);
    }

    public int baseSequence() {
        return bytes.getInt(start + BASE_SEQUENCE_AT);
    }

    /** Sequences wrap from the largest int to 0. */
    public int lastSequence() {
        return (baseSequence() + lastOffsetDelta()) & Integer.MAX_VALUE;
    }

    public int recordCount() {
        return bytes.getInt(start + RECORD_COUNT_AT);
    }

    /** Whether compaction has left some of its offsets without a record. */
    public boolean hasGaps() {
        return recordCount() <= lastOffsetDelta();
    }

    /** The bytes after the header. The whole batch must be in the buffer. */
    public ByteBuffer records() {
        return bytes.slice(start + BYTES, sizeInBytes() - BYTES);
    }

    /** Neither field is covered by the CRC. */
    public void place(long baseOffset, int leaderEpoch) {
        bytes.putLong(start, baseOffset).putInt(start + LEADER_EPOCH_AT, leaderEpoch);
    }

    /** Rewrites the timestamp fields, and with them the CRC. */
    public void restamp(TimestampType type, long maxTimestamp, ByteBuffer records) {
        int attributes = type == TimestampType.LOG_APPEND_TIME
                ? attributes() | LOG_APPEND_TIME
                : attributes() & ~LOG_APPEND_TIME;
        bytes.putShort(start + ATTRIBUTES_AT, (short) attributes).putLong(start + MAX_TIMESTAMP_AT, maxTimestamp);
        bytes.putInt(start + CRC_AT, computeCrc(records));
    }

    /** The whole batch must be in the buffer. */
    public boolean matchesItsCrc() {
        return Checksums.of(bytes, start + ATTRIBUTES_AT, sizeInBytes() - ATTRIBUTES_AT) == crc();
    }

    public int computeCrc(ByteBuffer records) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(start + ATTRIBUTES_AT, BYTES - ATTRIBUTES_AT));
        crc.update(records.duplicate());
        return (int) crc.getValue();
    }

    /** Leaves the CRC to {@link #adoptRecords}. */
    void recount(int records, long maxTimestamp) {
        bytes.putInt(start + RECORD_COUNT_AT, records).putLong(start + MAX_TIMESTAMP_AT, maxTimestamp);
    }

    /** Makes the header fit other records, which now fill the rest of the buffer. */
    void adoptRecords(CompressionType codec) {
        bytes.putInt(start + LENGTH_AT, bytes.limit() - start - PREFIX_BYTES);
        bytes.putShort(
                start + ATTRIBUTES_AT, (short) ((bytes.getShort(start + ATTRIBUTES_AT) & ~CODEC_MASK) | codec.id));
        bytes.putInt(start + CRC_AT, computeCrc(records()));
    }
}
