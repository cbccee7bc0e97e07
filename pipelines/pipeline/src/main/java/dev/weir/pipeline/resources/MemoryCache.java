package dev.weir.pipeline.resources;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.slf4j.Logger;

/** A map whose entries expire. When it is full the oldest make room: a refusal would look to a config like a key that exists, and lose the message. */
final class MemoryCache implements Cache {
    private static final int ENTRY_OVERHEAD_BYTES = 150;
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
    static final Duration FOR_EVER = Duration.ofDays(365L * 50);

    private static final Field<Duration> DEFAULT_TTL = Field.withDefault(
            "default_ttl", Type.duration(), "5m", "How long an entry lasts, unless it is set with a `ttl`.");
    private static final Field<Boolean> EXPIRES = Field.withDefault(
            "compaction_interval",
            Type.string()
                    .convert(
                            text -> !text.isEmpty() && !Type.parseDuration(text).isZero()),
            "60s",
            "If it is empty or 0s, nothing expires. Otherwise entries expire on time, whatever it is.");
    private static final Field<Map<String, String>> INIT_VALUES = Field.withDefault(
            "init_values",
            Type.mapOf(Type.string()),
            "{}",
            "Entries to start with, which stay until they are replaced.");
    static final Field<Optional<Long>> MAX_BYTES = Field.optional(
            "max_bytes",
            Type.size(),
            "Beyond this the oldest entries go before they expire, which is logged and counted in `cache_evicted`. It is `pipeline.max_bytes` unless it is set.");

    static final Component COMPONENT = Component.cache(
            "memory",
            "Keeps entries in memory until they expire or the pipeline stops.",
            Type.block(DEFAULT_TTL, EXPIRES, INIT_VALUES, MAX_BYTES, Field.tuning("shards")),
            MemoryCache::of);

    /**
     * @param lifetime of an entry that is set with this ttl
     * @param cap with one, the entry that was used least lately makes room
     */
    record Policy(Function<Optional<Duration>, Duration> lifetime, OptionalInt cap, long maxBytes) {}

    private static final class Entry {
        final byte[] value;
        final long bytes;
        final long expiresAtNanos;

        Entry(String key, byte[] value, long expiresAtNanos) {
            this.value = value;
            this.bytes = (long) key.length() + value.length + ENTRY_OVERHEAD_BYTES;
            this.expiresAtNanos = expiresAtNanos;
        }

        boolean isLive() {
            return expiresAtNanos - System.nanoTime() > 0;
        }
    }

    private final Policy policy;
    private final Logger log;
    private final long maxBytes;
    private final Map<String, byte[]> initial = new HashMap<>();
    /** In the order in which they were last set or, with a cap, used. */
    private final Map<String, Entry> entries;

    private final LongConsumer evicted;
    private long bytes;
    private long evictions;
    private long sweptAtNanos = System.nanoTime() - SWEEP_NANOS;

    MemoryCache(Policy policy, Context context) {
        this.policy = policy;
        this.entries = new LinkedHashMap<>(16, 0.75f, policy.cap().isPresent());
        this.log = context.logger();
        this.evicted = context.counter("cache_evicted", Map.of());
        this.maxBytes = policy.maxBytes();
    }

    private static MemoryCache of(Config config, Context context) {
        var cache = new MemoryCache(
                new Policy(
                        ttl -> config.get(EXPIRES) ? ttl.orElse(config.get(DEFAULT_TTL)) : FOR_EVER,
                        OptionalInt.empty(),
                        config.get(MAX_BYTES).orElse(context.byteBudget())),
                context);
        config.get(INIT_VALUES).forEach((key, value) -> cache.initial.put(key, Json.toBytes(value)));
        return cache;
    }

    @Override
    public synchronized Optional<byte[]> get(String key) {
        Entry entry = entries.get(key);
        return Optional.ofNullable(entry != null && entry.isLive() ? entry.value : initial.get(key));
    }

    @Override
    public synchronized void set(String key, byte[] value, Optional<Duration> ttl) {
        Duration life = policy.lifetime().apply(ttl);
        Entry entry = new Entry(key, value, System.nanoTime() + life.toNanos());
        Entry old = entries.get(key);
        makeRoom(entry.bytes - (old == null ? 0 : old.bytes));
        delete(key);
        entries.put(key, entry);
        bytes += entry.bytes;
        dropOldestWhile(oldest -> entries.size() > policy.cap().orElse(Integer.MAX_VALUE));
    }

    @Override
    public synchronized boolean add(String key, byte[] value, Optional<Duration> ttl) {
        boolean absent = get(key).isEmpty();
        if (absent) {
            set(key, value, ttl);
        }
        return absent;
    }

    @Override
    public synchronized void delete(String key) {
        initial.remove(key);
        Entry entry = entries.remove(key);
        bytes -= entry == null ? 0 : entry.bytes;
    }

    private void makeRoom(long wanted) {
        dropOldestWhile(entry -> !entry.isLive());
        if (bytes + wanted > maxBytes && System.nanoTime() - sweptAtNanos >= SWEEP_NANOS) {
            // Entries with a short ttl may stand behind one with a long one.
            entries.values().removeIf(entry -> !entry.isLive());
            bytes = entries.values().stream().mapToLong(entry -> entry.bytes).sum();
            sweptAtNanos = System.nanoTime();
        }
        if (bytes + wanted <= maxBytes) {
            return;
        }

        int before = entries.size();
        dropOldestWhile(entry -> bytes + wanted > maxBytes);
        noteEvicted(before - entries.size());
    }

    private void dropOldestWhile(Predicate<Entry> condition) {
        for (Iterator<Entry> oldest = entries.values().iterator(); oldest.hasNext(); oldest.remove()) {
            Entry entry = oldest.next();
            if (!condition.test(entry)) {
                return;
            }
            bytes -= entry.bytes;
        }
    }

    /** Logs each time that the total has doubled. */
    private void noteEvicted(int count) {
        evicted.accept(count);
        if (Long.highestOneBit(evictions + count) > evictions) {
            log.warn(
                    "The cache is full at {} bytes, and {} entries have gone before they expired. Raise max_bytes.",
                    maxBytes,
                    evictions + count);
        }
        evictions += count;
    }
}
