package dev.weir.log.batch;

import java.io.IOException;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.jspecify.annotations.Nullable;

/** Looks at the offsets and timestamps inside one stored batch, which must be whole in its buffer. */
public final class RecordTimes {
    private RecordTimes() {}

    /** The first record from the offset on that has at least this timestamp. */
    public static @Nullable TimedOffset firstAtOrAfter(BatchHeader batch, long fromOffset, long timestamp)
            throws IOException {
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            for (int left = batch.recordCount(); left > 0; left--) {
                TimedOffset record = next(batch, records);
                if (record.offset() >= fromOffset && record.timestamp() >= timestamp) {
                    return record;
                }
            }
            return null;
        }
    }

    /** The largest timestamp from the offset on, or -1. */
    public static long maxFrom(BatchHeader batch, long fromOffset) throws IOException {
        long max = RecordBatch.NO_TIMESTAMP;
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            for (int left = batch.recordCount(); left > 0; left--) {
                TimedOffset record = next(batch, records);
                max = record.offset() >= fromOffset ? Math.max(max, record.timestamp()) : max;
            }
        }
        return max;
    }

    /** The last record below the offset. */
    public static @Nullable TimedOffset lastBelow(BatchHeader batch, long offset) throws IOException {
        TimedOffset last = null;
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            for (int left = batch.recordCount(); left > 0; left--) {
                TimedOffset record = next(batch, records);
                if (record.offset() >= offset) {
                    break;
                }
                last = record;
            }
        }
        return last;
    }

    /** How many records lie below the offset. */
    public static int countBelow(BatchHeader batch, long offset) throws IOException {
        int count = 0;
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            while (count < batch.recordCount() && next(batch, records).offset() < offset) {
                count++;
            }
        }
        return count;
    }

    private static TimedOffset next(BatchHeader batch, RecordCursor records) throws IOException {
        records.nextWithin(Long.MAX_VALUE);
        long timestamp = batch.timestampOf(records.timestampDelta());
        return new TimedOffset(batch.baseOffset() + records.offsetDelta(), timestamp, batch.leaderEpoch());
    }
}
