package dev.weir.log.batch;

import java.io.IOException;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What is left of a batch from an offset inside it. */
public final class BatchRemainder {
    private BatchRemainder() {}

    /** In the same codec, or null if no record is left. The batch must be checked, and whole in a heap buffer. */
    public static @Nullable BatchHeader of(BatchHeader batch, long offset) throws IOException {
        BitSet places = new BitSet();
        try (RecordTimes records = new RecordTimes(batch)) {
            int below = batch.hasGaps() ? records.countBelow(offset) : (int) (offset - batch.baseOffset());
            places.set(below, batch.recordCount());
        }
        return places.isEmpty() ? null : KeyedRecords.retain(batch, places);
    }
}
