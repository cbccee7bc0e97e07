package dev.weir.pipeline.resources;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** The caches in memory that hold a number of entries. */
final class LruCaches {
    private static final String CAP_DOC = "The most entries. The one that was used least lately makes room.";
    private static final Field<Integer> LRU_CAP = Field.withDefault("cap", Type.integer(1), "1000", CAP_DOC);
    private static final Field<Integer> TTLRU_CAP = Field.withDefault("cap", Type.integer(1), "1024", CAP_DOC);
    private static final Field<Map<String, String>> INIT_VALUES = Field.withDefault(
            "init_values", Type.mapOf(Type.string()), "{}", "Entries to start with, which go like any other.");
    private static final Type<Duration> LIFETIME = Type.duration().convert(ttl -> {
        if (ttl.isZero()) {
            throw new IllegalArgumentException("must be longer than 0s");
        }
        return ttl;
    });
    private static final Field<Duration> DEFAULT_TTL =
            Field.withDefault("default_ttl", LIFETIME, "5m", "How long an entry lasts after it is set.");
    private static final Field<Optional<Duration>> TTL =
            Field.optional("ttl", LIFETIME, "The older name of `default_ttl`.");

    static final Component LRU = Component.cache(
            "lru",
            "Keeps a number of entries in memory. Nothing expires, whatever its `ttl`.",
            Type.block(
                    LRU_CAP,
                    INIT_VALUES,
                    MemoryCache.MAX_BYTES,
                    Field.tuning("algorithm"),
                    Field.tuning("two_queues_recent_ratio"),
                    Field.tuning("two_queues_ghost_ratio"),
                    Field.tuning("optimistic")),
            (config, context) -> create(config.get(LRU_CAP), MemoryCache.FOR_EVER, config, context));

    static final Component TTLRU = Component.cache(
            "ttlru",
            "Keeps a number of entries in memory, each for the same time, whatever its own `ttl`.",
            Type.block(
                    TTLRU_CAP,
                    DEFAULT_TTL,
                    TTL,
                    INIT_VALUES,
                    MemoryCache.MAX_BYTES,
                    Field.tuning("optimistic"),
                    Field.tuning("without_reset")),
            (config, context) ->
                    create(config.get(TTLRU_CAP), config.get(TTL).orElse(config.get(DEFAULT_TTL)), config, context));

    private LruCaches() {}

    private static Cache create(int cap, Duration lifetime, Config config, Context context) {
        var cache = new MemoryCache(
                new MemoryCache.Policy(
                        ttl -> lifetime,
                        OptionalInt.of(cap),
                        config.get(MemoryCache.MAX_BYTES).orElse(context.byteBudget())),
                context);
        config.get(INIT_VALUES).forEach((key, value) -> cache.set(key, Json.toBytes(value), Optional.empty()));
        return cache;
    }
}
