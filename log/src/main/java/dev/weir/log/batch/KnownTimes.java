package dev.weir.log.batch;

import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/** Gives the times inside a stored batch from its header alone, where that can be done. For one thread. */
public final class KnownTimes {
    private final RecentTimes recent;
    private final ByteBuffer runs = ByteBuffer.allocate(TimeRuns.MOST_BYTES);

    public KnownTimes(RecentTimes recent) {
        this.recent = recent;
    }

    /** Null if the records have to be read. The answer is good until the next is asked for. */
    public @Nullable RecordTimes of(BatchHeader header) {
        if (header.hasLogAppendTime() && !header.hasGaps()) {
            // One run will do, since readers give each record the batch's timestamp.
            ByteUtils.writeVarlong(0, runs.rewind());
            ByteUtils.writeUnsignedVarint(header.recordCount(), runs);
        } else if (!recent.recall(header, runs)) {
            return null;
        }
        return new RecordTimes(header, runs);
    }
}
