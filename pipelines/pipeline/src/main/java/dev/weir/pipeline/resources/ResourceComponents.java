package dev.weir.pipeline.resources;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the caches and rate limits of this package. */
public final class ResourceComponents implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(
                MemoryCache.COMPONENT,
                LruCaches.LRU,
                LruCaches.TTLRU,
                DirectoryCache.COMPONENT,
                MultilevelCache.COMPONENT,
                NoopCache.COMPONENT,
                LocalRateLimit.COMPONENT);
    }
}
