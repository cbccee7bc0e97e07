package dev.weir.log.batch;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Looks a stored batch up in {@link RecentTimes} by its header alone. A damaged header is not found. For one thread. */
public final class KnownTimes {
    private final RecentTimes recent;
    private final ByteBuffer runs = ByteBuffer.allocate(TimeRuns.MOST_BYTES);

    public KnownTimes(RecentTimes recent) {
        this.recent = recent;
    }

    /** Null if the records have to be read. The answer is good until the next is asked for. */
    public @Nullable RecordTimes of(BatchHeader header) {
        return recent.recall(header, runs) ? new RecordTimes(header, runs) : null;
    }
}
