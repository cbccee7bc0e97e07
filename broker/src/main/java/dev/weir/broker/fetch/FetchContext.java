package dev.weir.broker.fetch;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.route.Readers;
import dev.weir.broker.route.Router;
import dev.weir.log.memory.StateBudget;
import io.netty.buffer.ByteBufAllocator;

/** What every fetch of a node shares. */
public record FetchContext(
        Router router,
        FetchOptions options,
        ByteBufAllocator allocator,
        ResponseBudget responses,
        Readers readers,
        FetchStats stats,
        StateBudget budget) {}
