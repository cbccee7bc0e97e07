package dev.weir.broker.fetch;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;

/** What every fetch of a node shares. */
public record FetchContext(
        PartitionRouter router,
        FetchOptions options,
        RecordBuffers buffers,
        ResponseBudget responses,
        ReadExecutors readers,
        FetchStats stats,
        StateBudget budget) {
    /** Whether the node's fetch sessions would keep within their allowance if they took this much more. */
    public boolean sessionsFitWith(long moreBytes) {
        return budget.used(StateKind.FETCH_SESSIONS) + moreBytes <= budget.allowanceOf(StateKind.FETCH_SESSIONS);
    }
}
