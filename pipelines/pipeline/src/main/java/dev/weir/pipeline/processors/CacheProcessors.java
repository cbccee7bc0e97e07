package dev.weir.pipeline.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.io.IOException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The processors that use a cache or a rate limit. */
final class CacheProcessors {
    private enum Operator {
        SET,
        ADD,
        GET,
        DELETE,
        EXISTS
    }

    static final String CACHE_DOC = "One of the `cache_resources`.";
    private static final Field<Resource<Cache>> RESOURCE = Field.required("resource", Type.cache(), CACHE_DOC);
    private static final Field<Operator> OPERATOR = Field.required(
            "operator",
            Type.choice(Operator.class),
            "`get` and `exists` replace the content. `get` flags a message whose key is missing, and `add` one whose key is there. What `add` put in is removed if the message is not written.");
    private static final Field<Interpolation> KEY = Field.required("key", Type.interpolation(), "The key.");
    private static final Field<Optional<Interpolation>> VALUE =
            Field.optional("value", Type.interpolation(), "For `set` and `add`.");
    static final Field<Optional<Interpolation>> TTL =
            Field.optional("ttl", Type.interpolation(), "How long the entry lasts, such as `60s`.");

    private static final Field<Resource<RateLimit>> LIMIT =
            Field.required("resource", Type.rateLimit(), "One of the `rate_limit_resources`.");

    static final Component CACHE = Component.processor(
            "cache",
            "Reads or changes a cache for each message.",
            Type.block(RESOURCE, OPERATOR, KEY, VALUE, TTL),
            (config, context) -> {
                Cache cache = context.resource(config.get(RESOURCE));
                return BatchSteps.flatMapping((batch, index) -> List.of(operate(cache, config, context, batch, index)));
            });

    static final Component RATE_LIMIT = Component.processor(
            "rate_limit",
            "Waits for a turn of a rate limit, once for each message.",
            Type.block(LIMIT),
            (config, context) -> {
                RateLimit limit = context.resource(config.get(LIMIT));
                return batch -> {
                    for (int i = 0; i < batch.size(); i++) {
                        limit.acquire();
                    }
                    return List.of(batch);
                };
            });

    private CacheProcessors() {}

    /** A cache may write its keys as UTF-8, which would make distinct binary keys, such as hashes, equal. */
    static String keyOf(Interpolation template, List<Message> batch, int index) {
        byte[] key = template.bytes(batch, index);
        String text = new String(key, UTF_8);
        return text.indexOf('\uFFFD') < 0 ? text : '\uFFFD' + HexFormat.of().formatHex(key);
    }

    static Optional<Duration> ttlOf(Config config, List<Message> batch, int index) {
        return config.get(TTL)
                .map(text -> text.text(batch, index))
                .filter(text -> !text.isEmpty())
                .map(Type::parseDuration);
    }

    /** Configs drop a message whose key exists, so one that is processed again must not find the key that it added. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action handles its failure.
    private static void removeUnlessWritten(Cache cache, String key, Context context) {
        ProcessingAttempt.current().written().thenAccept(written -> {
            try {
                if (!written) {
                    cache.delete(key);
                }
            } catch (IOException failure) {
                context.logger()
                        .error(
                                "The key of a message that was not written stays in the cache: {}",
                                context.describe(failure));
            }
        });
    }

    private static Message operate(Cache cache, Config config, Context context, List<Message> batch, int index)
            throws IOException {
        Message message = batch.get(index);
        String key = keyOf(config.get(KEY), batch, index);
        byte[] value = config.get(VALUE).map(text -> text.bytes(batch, index)).orElse(new byte[0]);
        Optional<Duration> ttl = ttlOf(config, batch, index);
        return switch (config.get(OPERATOR)) {
            case GET ->
                cache.get(key)
                        .map(message::withBytes)
                        .orElseGet(
                                () -> message.withError("operator failed for key '" + key + "': key does not exist"));
            case EXISTS -> message.withStructured(cache.get(key).isPresent());
            case ADD -> {
                if (!cache.add(key, value, ttl)) {
                    yield message.withError("key already exists: " + key);
                }
                removeUnlessWritten(cache, key, context);
                yield message;
            }
            case SET -> {
                cache.set(key, value, ttl);
                yield message;
            }
            case DELETE -> {
                cache.delete(key);
                yield message;
            }
        };
    }
}
