package dev.weir.pipeline.processors;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Drops messages whose key has been seen. A key counts as seen while its message is under way, and for good once that is
 * written. Until then the cache holds a mark that counts for nothing by itself, so a crash leaves no key behind.
 */
final class DedupeProcessor implements Processor {
    private static final byte[] UNDER_WAY = {'?'};
    private static final byte[] WRITTEN = {'t'};
    private static final int MOST_UNRECORDED = 10_000;
    private static final Duration CLOSE_TIME = Duration.ofSeconds(5);

    private static final Field<Resource<Cache>> CACHE =
            Field.required("cache", Type.cache(), CacheProcessors.CACHE_DOC);
    private static final Field<Interpolation> KEY = Field.required("key", Type.interpolation(), "The key.");
    private static final Field<Boolean> DROP_ON_ERR = Field.withDefault(
            "drop_on_err",
            Type.bool(),
            "false",
            "If the cache fails, **drop** the message and log it. Otherwise flag it.");
    private static final Field<String> STRATEGY = Field.withDefault(
            "strategy",
            Type.choice("FIFO", "LIFO"),
            "FIFO",
            "Whether the first or the last of the duplicates within one batch stays.");

    static final Component COMPONENT = Component.processor(
            "dedupe",
            "Drops a message if another with the same key is under way or has been written. A message that is processed again, after a refusal, an abort or a crash, is no duplicate of itself. The ttl of a key starts again when its message is written.",
            Type.block(CACHE, KEY, DROP_ON_ERR, STRATEGY),
            DedupeProcessor::new);

    /** Whether the message that holds each key gets written, for each cache of a pipeline. */
    private static final class PendingKeys {
        final Map<String, Map<String, CompletableFuture<Boolean>>> byCache = new HashMap<>();
        final Object[] locks = Stream.generate(Object::new).limit(64).toArray();
    }

    private final Config config;
    private final Context context;
    private final Cache cache;
    private final Map<String, CompletableFuture<Boolean>> pendingKeys;
    private final Object[] locks;
    private final Processor firstStays = BatchSteps.flatMapping(this::unlessDuplicate);

    /** Acknowledgements arrive on the engine's thread, which waits for the cache only if this falls behind. */
    private final ThreadPoolExecutor recorder = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(MOST_UNRECORDED),
            BatchSteps.daemons("weir-pipeline-dedupe"),
            new ThreadPoolExecutor.CallerRunsPolicy());

    private DedupeProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.cache = context.resource(config.get(CACHE));
        PendingKeys shared = context.shared(PendingKeys.class, PendingKeys::new);
        this.locks = shared.locks;
        this.pendingKeys =
                shared.byCache.computeIfAbsent(config.get(CACHE).label(), unused -> new ConcurrentHashMap<>());
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        if (config.get(STRATEGY).equals("FIFO")) {
            return firstStays.process(batch);
        }
        return List.of(reversed(BatchSteps.flatten(firstStays.process(reversed(batch)))));
    }

    @Override
    public void close() {
        recorder.shutdown();
        try {
            if (!recorder.awaitTermination(CLOSE_TIME.toNanos(), TimeUnit.NANOSECONDS)) {
                context.logger().warn("The last keys did not reach the cache in time, so their duplicates will pass");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Message> unlessDuplicate(List<Message> batch, int index) throws IOException {
        try {
            return claim(CacheProcessors.keyOf(config.get(KEY), batch, index)) ? List.of(batch.get(index)) : List.of();
        } catch (IOException failure) {
            if (!config.get(DROP_ON_ERR)) {
                throw failure;
            }
            context.logger().error("Dropping a message, because the cache failed: {}", context.describe(failure));
            return List.of();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action handles its failure.
    private boolean claim(String key) throws IOException {
        ProcessingAttempt attempt = ProcessingAttempt.current();
        CompletableFuture<Boolean> written = attempt.written();
        synchronized (lockOf(key)) {
            if (!cache.add(key, UNDER_WAY, Optional.empty())) {
                CompletableFuture<Boolean> original = pendingKeys.get(key);
                if (original != null) {
                    attempt.dependOn(original);
                    return false;
                }
                if (cache.get(key)
                        .filter(value -> !Arrays.equals(value, UNDER_WAY))
                        .isPresent()) {
                    return false;
                }
            }
            pendingKeys.put(key, written);
        }
        written.thenAccept(wasWritten -> {
            if (wasWritten) {
                recorder.execute(() -> record(key, written));
            } else {
                pendingKeys.remove(key, written);
            }
        });
        return true;
    }

    private Object lockOf(String key) {
        return locks[Math.floorMod(key.hashCode(), locks.length)];
    }

    @SuppressWarnings("ReferenceEquality") // A future stands for its message.
    private void record(String key, CompletableFuture<Boolean> written) {
        synchronized (lockOf(key)) {
            try {
                // The entry may have expired meanwhile, or the config may have deleted it.
                if (pendingKeys.get(key) == written
                        && cache.get(key)
                                .filter(value -> Arrays.equals(value, UNDER_WAY))
                                .isPresent()) {
                    cache.set(key, WRITTEN, Optional.empty());
                }
            } catch (IOException failure) {
                context.logger()
                        .warn(
                                "A key did not reach the cache, so a duplicate of it will pass: {}",
                                context.describe(failure));
            } finally {
                pendingKeys.remove(key, written);
            }
        }
    }

    private static List<Message> reversed(List<Message> batch) {
        List<Message> copy = new ArrayList<>(batch);
        Collections.reverse(copy);
        return copy;
    }
}
