package dev.weir.pipeline.resources;

import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.Optional;

/** A cache that keeps nothing. */
final class NoopCache implements Cache {
    static final Component COMPONENT = Component.cache(
            "noop",
            "Keeps nothing: every read misses, and every `add` succeeds.",
            Type.fieldless(),
            (config, context) -> new NoopCache());

    @Override
    public Optional<byte[]> get(String key) {
        return Optional.empty();
    }

    @Override
    public void set(String key, byte[] value, Optional<Duration> ttl) {}

    @Override
    public boolean add(String key, byte[] value, Optional<Duration> ttl) {
        return true;
    }

    @Override
    public void delete(String key) {}
}
