package dev.weir.log.batch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the offsets and timestamps inside one stored batch. Lookups at rising offsets decompress it at most once between
 * them. For one thread.
 */
public final class RecordTimes implements AutoCloseable {
    private final BatchHeader batch;
    private final int recordCount;

    /** At the first record that has not been passed, while there is one. */
    private @Nullable RecordCursor cursor;

    private int passed;
    private int lastPassedOffsetDelta;
    private long lastPassedTimestampDelta;

    /** The batch must be whole in a heap buffer. */
    public RecordTimes(BatchHeader batch) {

        this.batch = batch;
        recordCount = batch.recordCount();
    }

    /** The first record from the offset on that has at least this timestamp. */
    public @Nullable TimedOffset firstAtOrAfter(long fromOffset, long timestamp) throws IOException {
        for (passAllBelow(fromOffset); hasRecord(); pass()) {
            if (timestamp() >= timestamp) {
                return recordAt(cursor().offsetDelta(), cursor().timestampDelta());
            }
        }
        return null;
    }

    /** The largest timestamp from the offset on, or -1. */
    public long maxFrom(long fromOffset) throws IOException {
        long max = RecordBatch.NO_TIMESTAMP;
        for (passAllBelow(fromOffset); hasRecord(); pass()) {
            max = Math.max(max, timestamp());
        }
        return max;
    }

    /** The last record below the offset. */
    public @Nullable TimedOffset lastBelow(long offset) throws IOException {
        passAllBelow(offset);
        return passed == 0 ? null : recordAt(lastPassedOffsetDelta, lastPassedTimestampDelta);
    }

    /** How many records lie below the offset. */
    public int countBelow(long offset) throws IOException {
        passAllBelow(offset);
        return passed;
    }

    private void passAllBelow(long offset) throws IOException {
        long baseOffset = batch.baseOffset();
        if (cursor == null || (passed > 0 && baseOffset + lastPassedOffsetDelta >= offset)) {
            close();
            cursor = new RecordCursor(batch);
            passed = 0;
            readRecord();
        }
        // Without gaps it is known which record is the last to pass, and those before it need not be looked at.
        int lastToPass = (int) (Math.min(Math.max(offset, baseOffset) - baseOffset, recordCount) - 1);
        if (lastToPass > passed && !batch.hasGaps()) {
            cursor().skipUnread(lastToPass - passed - 1);
            passed = lastToPass;
            readRecord();
        }
        while (hasRecord() && baseOffset + cursor().offsetDelta() < offset) {
            pass();
        }
    }

    private void pass() throws IOException {
        lastPassedOffsetDelta = cursor().offsetDelta();
        lastPassedTimestampDelta = cursor().timestampDelta();
        passed++;
        readRecord();
    }

    private void readRecord() throws IOException {
        if (hasRecord()) {
            cursor().skipNext();
        }
    }

    private boolean hasRecord() {
        return passed < recordCount;
    }

    private RecordCursor cursor() {
        return requireNonNull(cursor);
    }

    private TimedOffset recordAt(int offsetDelta, long timestampDelta) {
        return new TimedOffset(
                batch.baseOffset() + offsetDelta, batch.timestampOf(timestampDelta), batch.leaderEpoch());
    }

    private long timestamp() {
        return batch.timestampOf(cursor().timestampDelta());
    }

    /** Frees the decompressor without reading the batch, whose buffer may be in other use by now. More lookups may follow. */
    @Override
    public void close() {
        RecordCursor open = cursor;
        cursor = null;
        if (open != null) {
            try {
                open.close();
            } catch (IOException e) {
                throw new UncheckedIOException("A decompressor in memory failed to close", e);
            }
        }
    }
}
