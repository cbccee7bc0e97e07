package dev.weir.consumer;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.internals.ByteUtils;

/** The heap that Kafka's consumer takes for the headers of records. Each is several objects, but may be two bytes on the wire. */
final class HeaderWeight {
    private static final int BYTES_PER_HEADER = 128;

    private HeaderWeight() {}

    /** Of the record whose attributes are at the position, which moves. It is zero if the record is malformed, which the consumer then reports. */
    static long ofRecord(ByteBuffer record) {
        try {
            record.get();
            ByteUtils.readVarlong(record);
            ByteUtils.readVarint(record);
            skipField(record);
            skipField(record);
            return (long) BYTES_PER_HEADER * Math.max(0, ByteUtils.readVarint(record));
        } catch (IllegalArgumentException | BufferUnderflowException malformed) {
            return 0;
        }
    }

    /** Of all the records in the body of a batch that is not compressed. */
    static long ofRecords(ByteBuffer records) {
        long weight = 0;
        try {
            while (records.hasRemaining()) {
                int size = ByteUtils.readVarint(records);
                int end = records.position() + Math.max(0, size);
                weight += ofRecord(records);
                records.position(end);
            }
            return weight;
        } catch (IllegalArgumentException | BufferUnderflowException malformed) {
            return weight;
        }
    }

    private static void skipField(ByteBuffer record) {
        int size = ByteUtils.readVarint(record);
        record.position(record.position() + Math.max(0, size));
    }
}
