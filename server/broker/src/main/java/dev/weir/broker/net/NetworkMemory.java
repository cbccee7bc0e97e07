package dev.weir.broker.net;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.log.memory.StateBudget;
import io.netty.buffer.ByteBufAllocator;

/**
 * The memory that requests and responses use.
 *
 * @param requestBytesPerShard past this, a shard starts reading no further large request
 */
public record NetworkMemory(
        ByteBufAllocator allocator, long requestBytesPerShard, ResponseBudget responses, StateBudget state) {}
