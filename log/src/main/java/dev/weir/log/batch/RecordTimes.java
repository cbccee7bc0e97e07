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
                if (nextOffset(batch, records) >= fromOffset && timestampOf(batch, records) >= timestamp) {
                    return new TimedOffset(
                            batch.baseOffset() + records.offsetDelta(),
                            timestampOf(batch, records),
                            batch.leaderEpoch());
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
                if (nextOffset(batch, records) >= fromOffset) {
                    max = Math.max(max, timestampOf(batch, records));
                }
            }
        }
        return max;
    }

    /** The last record below the offset. */
    public static @Nullable TimedOffset lastBelow(BatchHeader batch, long offset) throws IOException {
        long lastOffset = -1;
        long lastTimestamp = RecordBatch.NO_TIMESTAMP;
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            for (int left = batch.recordCount(); left > 0; left--) {
                long next = nextOffset(batch, records);
                if (next >= offset) {
                    break;
                }
                lastOffset = next;
                lastTimestamp = timestampOf(batch, records);
            }
        }
        return lastOffset < 0 ? null : new TimedOffset(lastOffset, lastTimestamp, batch.leaderEpoch());
    }

    /** How many records lie below the offset. */
    public static int countBelow(BatchHeader batch, long offset) throws IOException {
        int count = 0;
        try (RecordCursor records = new RecordCursor(batch, BufferSupplier.NO_CACHING)) {
            while (count < batch.recordCount() && nextOffset(batch, records) < offset) {
                count++;
            }
        }
        return count;
    }

    private static long nextOffset(BatchHeader batch, RecordCursor records) throws IOException {
        records.nextWithin(Long.MAX_VALUE);
        return batch.baseOffset() + records.offsetDelta();
    }

    private static long timestampOf(BatchHeader batch, RecordCursor records) {
        return batch.timestampOf(records.timestampDelta());
    }
}
