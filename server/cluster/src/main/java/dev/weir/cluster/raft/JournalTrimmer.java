package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Node;
import dev.weir.log.journal.JournalLog;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Decides when the journal is cut. JRaft cuts it at its last snapshot whenever it takes the next, so here a snapshot is
 * only a mark. Safe to use from any thread.
 */
final class JournalTrimmer {
    private static final long MAX_STEP_BYTES = 32L * 1024 * 1024;
    private static final long SMALL_BYTES = 4L * 1024 * 1024;

    private final JournalLog log;
    private final LongSupplier limitBytes;
    private final AtomicLong markIndex;
    private volatile boolean marking;

    JournalTrimmer(JournalLog log, LongSupplier limitBytes) {
        this.log = log;
        this.limitBytes = limitBytes;
        markIndex = new AtomicLong(log.firstIndex() - 1);
    }

    /** JRaft knows this entry's term, and may have dropped any before it. */
    long markIndex() {
        return markIndex.get();
    }

    void advanceMark(long index) {
        markIndex.accumulateAndGet(index, Math::max);
    }

    /** The slowest index is how far every other replica is known to have come, if this one leads. */
    void trimIfDue(Node node, long appliedIndex, long slowestIndex, boolean shrink) {
        long mark = markIndex();
        long maxBytes = limitBytes.getAsLong();
        boolean due = shrink
                ? log.retainedBytes() > SMALL_BYTES && log.firstIndex() <= appliedIndex
                : log.bytesBetween(mark, appliedIndex) >= Math.min(MAX_STEP_BYTES, maxBytes / 4)
                        && (slowestIndex >= mark || log.bytesBetween(0, appliedIndex) >= maxBytes);
        if (due && !marking) {
            marking = true;
            node.snapshot(status -> marking = false);
        }
    }
}
