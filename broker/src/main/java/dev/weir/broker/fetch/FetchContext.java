package dev.weir.broker.fetch;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.route.Router;
import io.netty.buffer.ByteBufAllocator;
import java.util.concurrent.Executor;

/** What every fetch of a node shares. */
public record FetchContext(
        Router router,
        FetchOptions options,
        ByteBufAllocator allocator,
        ResponseBudget responses,
        Executor readers,
        FetchStats stats) {}
