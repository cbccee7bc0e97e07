package dev.weir.pipeline.resources;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the caches and rate limits of this package. */
public final class Resources implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(MemoryCache.COMPONENT, FileCache.COMPONENT, LocalRateLimit.COMPONENT);
    }
}
