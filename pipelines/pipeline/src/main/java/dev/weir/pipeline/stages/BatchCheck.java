package dev.weir.pipeline.stages;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ThrottledLog;
import java.util.List;

/** A Bloblang query that answers yes or no. It ends a batch, so a failure may count as no. */
public final class BatchCheck {
    private final Mapping query;
    private final ThrottledLog failureLog;

    public BatchCheck(Mapping query, ThrottledLog failureLog) {
        this.query = query;
        this.failureLog = failureLog;
    }

    public boolean passes(List<Message> batch, int index) {
        try {
            return query.check(batch, index);
        } catch (RuntimeException e) {
            failureLog.add("A check failed and counts as false", e);
            return false;
        }
    }
}
