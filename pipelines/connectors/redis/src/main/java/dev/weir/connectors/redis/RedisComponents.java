package dev.weir.connectors.redis;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the Redis inputs, outputs, cache and processor. */
public final class RedisComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("redis", "redis_hash", "redis_list", "redis_pubsub", "redis_streams")
                .contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(
                RedisListInput.COMPONENT,
                RedisPubSubInput.COMPONENT,
                RedisStreamsInput.COMPONENT,
                RedisOutputs.HASH,
                RedisOutputs.LIST,
                RedisOutputs.PUBSUB,
                RedisOutputs.STREAMS,
                RedisCache.COMPONENT,
                RedisProcessor.COMPONENT);
    }
}
