package dev.weir.broker.fetch;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.route.ReadExecutors;
import dev.weir.log.memory.StateBudget;
import io.netty.buffer.ByteBufAllocator;

/** What every fetch of a node shares. */
public record FetchContext(
        PartitionRouter router,
        FetchOptions options,
        ByteBufAllocator allocator,
        ResponseBudget responses,
        ReadExecutors readers,
        FetchStats stats,
        StateBudget budget) {}
