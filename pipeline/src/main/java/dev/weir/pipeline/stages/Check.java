package dev.weir.pipeline.stages;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.Complaints;
import java.util.List;

/** A Bloblang query that answers yes or no. It ends a batch, so a failure may count as no. */
public final class Check {
    private final Mapping query;
    private final Complaints complaints;

    public Check(Mapping query, Complaints complaints) {
        this.query = query;
        this.complaints = complaints;
    }

    public boolean passes(List<Message> batch, int index) {
        try {
            return query.check(batch, index);
        } catch (RuntimeException e) {
            complaints.add("A check failed and counts as false", e);
            return false;
        }
    }
}
