package dev.weir.pipeline.resources;

import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Caches in front of each other. The last one decides, and so is changed first. */
record MultilevelCache(List<Cache> levels, Context context) implements Cache {
    static final Component COMPONENT = Component.cache(
            "multilevel",
            "Lists two or more `cache_resources`, the nearest first. A read takes the first value that it finds and copies it to the levels before. A write goes to all.",
            Type.listOf(Type.cache()).convert(levels -> {
                if (levels.size() < 2) {
                    throw new IllegalArgumentException("needs at least two caches");
                }
                return levels;
            }),
            (levels, context) ->
                    new MultilevelCache(levels.stream().map(context::resource).toList(), context));

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        for (int level = 0; level < levels.size(); level++) {
            Optional<byte[]> value = levels.get(level).get(key);
            if (value.isPresent()) {
                copyBefore(level, key, value.get(), Optional.empty());
                return value;
            }
        }
        return Optional.empty();
    }

    @Override
    public void set(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        for (int level = levels.size() - 1; level >= 0; level--) {
            levels.get(level).set(key, value, ttl);
        }
    }

    @Override
    public boolean add(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        int last = levels.size() - 1;
        for (Cache nearer : levels.subList(0, last)) {
            if (nearer.get(key).isPresent()) {
                return false;
            }
        }
        boolean added = levels.get(last).add(key, value, ttl);
        if (added) {
            copyBefore(last, key, value, ttl);
        }
        return added;
    }

    @Override
    public void delete(String key) throws IOException {
        for (int level = levels.size() - 1; level >= 0; level--) {
            levels.get(level).delete(key);
        }
    }

    /** They lack the key, so one that fails is only slower next time. */
    private void copyBefore(int level, String key, byte[] value, Optional<Duration> ttl) {
        for (Cache nearer : levels.subList(0, level)) {
            try {
                nearer.add(key, value, ttl);
            } catch (IOException failure) {
                context.logger().error("A value was not copied to a nearer cache: {}", context.describe(failure));
            }
        }
    }
}
