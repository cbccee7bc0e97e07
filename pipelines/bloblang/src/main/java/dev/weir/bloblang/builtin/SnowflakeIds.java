package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import java.util.concurrent.atomic.AtomicLong;

/** Ids of 41 bits of time, 10 of a node and 12 of a count. The process has one count, so no two mappings give the same id. */
final class SnowflakeIds {
    private static final long EPOCH_MILLIS = 1_288_834_974_657L;
    private static final int COUNT_BITS = 12;
    private static final int NODE_BITS = 10;

    /** The time and the count. It runs ahead of a clock that is set back, or that gives too few ids. */
    private static final AtomicLong LAST = new AtomicLong();

    private SnowflakeIds() {}

    static String next(long node) {
        if (node >>> NODE_BITS != 0) {
            throw new EvaluationFailure("the node_id must be from 0 to 1023");
        }
        long tick = LAST.accumulateAndGet(
                (System.currentTimeMillis() - EPOCH_MILLIS) << COUNT_BITS, (last, now) -> Math.max(last + 1, now));
        return Long.toString(((tick >>> COUNT_BITS) << (NODE_BITS + COUNT_BITS))
                | (node << COUNT_BITS)
                | (tick % (1 << COUNT_BITS)));
    }
}
