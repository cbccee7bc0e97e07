package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.metrics.LatencySummary;
import dev.weir.pipeline.metrics.Meters;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;

/** Counts and times the operations of a cache. */
final class MeteredCache implements Cache {
    private interface Attempt<T> {
        T run() throws IOException;
    }

    private record Operation(LongAdder successes, LongAdder misses, LongAdder errors, LatencySummary latency) {
        static Operation of(Meters meters, String name, String miss) {
            Map<String, String> labels = Map.of("operation", name);
            return new Operation(
                    meters.counter("cache_success", labels),
                    meters.counter(miss, labels),
                    meters.counter("cache_error", labels),
                    meters.latency("cache_latency_ns", labels));
        }

        <T> T measure(Attempt<T> attempt, Predicate<T> succeeded) throws IOException {
            long startNanos = System.nanoTime();
            LongAdder outcome = errors;
            try {
                T result = attempt.run();
                outcome = succeeded.test(result) ? successes : misses;
                return result;
            } finally {
                outcome.increment();
                latency.record(System.nanoTime() - startNanos);
            }
        }
    }

    private final Cache cache;
    private final Operation gets;
    private final Operation sets;
    private final Operation adds;
    private final Operation deletes;

    MeteredCache(Cache cache, Meters meters) {
        this.cache = cache;
        this.gets = Operation.of(meters, "get", "cache_not_found");
        this.sets = Operation.of(meters, "set", "cache_error");
        this.adds = Operation.of(meters, "add", "cache_duplicate");
        this.deletes = Operation.of(meters, "delete", "cache_error");
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return gets.measure(() -> cache.get(key), Optional::isPresent);
    }

    @Override
    public void set(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        sets.measure(
                () -> {
                    cache.set(key, value, ttl);
                    return true;
                },
                done -> done);
    }

    @Override
    public boolean add(String key, byte[] value, Optional<Duration> ttl) throws IOException {
        return adds.measure(() -> cache.add(key, value, ttl), added -> added);
    }

    @Override
    public void delete(String key) throws IOException {
        deletes.measure(
                () -> {
                    cache.delete(key);
                    return true;
                },
                done -> done);
    }
}
