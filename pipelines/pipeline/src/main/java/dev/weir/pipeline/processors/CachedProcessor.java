package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Type;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Keeps what processors made of a message in a cache, in Benthos's format, and gives it to later messages with the same key. */
record CachedProcessor(Config config, Context context, Cache cache, Processor children) {
    private static final int FORMAT_VERSION = 1;

    private static final Field<Resource<Cache>> CACHE =
            Field.required("cache", Type.cache(), CacheProcessors.CACHE_DOC);
    private static final Field<Interpolation> KEY = Field.required("key", Type.interpolation(), "The key.");
    private static final Field<Optional<Mapping>> SKIP_ON = Field.optional(
            "skip_on", Type.mapping(), "A query on the result. If it gives true, the result is not kept.");
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.required("processors", Type.listOf(Type.processor()), "Run when the cache lacks the key.");

    static final Component COMPONENT =
            Component.processor(
                    "cached",
                    "Runs processors on a message and keeps the content of their result, which later messages with the same key get instead. Metadata is not kept. A flagged result is never kept, where Benthos would hand it to the next message as if all were well.",
                    Type.block(CACHE, KEY, CacheProcessors.TTL, SKIP_ON, PROCESSORS),
                    (config, context) -> BatchSteps.flatMapping(new CachedProcessor(
                            config,
                            context,
                            context.resource(config.get(CACHE)),
                            context.processors(config.get(PROCESSORS)))::run));

    private List<Message> run(List<Message> batch, int index) throws IOException, InterruptedException {
        String key = CacheProcessors.keyOf(config.get(KEY), batch, index);
        Optional<Duration> ttl = CacheProcessors.ttlOf(config, batch, index);
        Optional<byte[]> kept = cache.get(key);
        if (kept.isPresent()) {
            return restore(ByteBuffer.wrap(kept.get()), batch.get(index));
        }
        List<List<Message>> results = children.process(List.of(batch.get(index)));
        List<Message> messages = BatchSteps.flatten(results);
        try {
            if (results.stream().noneMatch(this::isSkipped)) {
                cache.set(key, stored(messages), ttl);
            }
        } catch (IOException | BloblangException failure) {
            context.logger().error("A result was not cached: {}", context.describe(failure));
        }
        return messages;
    }

    private boolean isSkipped(List<Message> result) {
        return result.stream().anyMatch(message -> message.error() != null)
                || config.get(SKIP_ON).filter(check -> check.check(result, 0)).isPresent();
    }

    private static byte[] stored(List<Message> messages) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT_VERSION);
        BinaryArchive.write(messages, out);
        return bytes.toByteArray();
    }

    private List<Message> restore(ByteBuffer kept, Message message) throws IOException, InterruptedException {
        if (kept.remaining() < Integer.BYTES || kept.getInt() != FORMAT_VERSION) {
            throw new IOException("the cache has a value for this key that no cached processor wrote");
        }
        MessageExpansion parts = new MessageExpansion(context);
        BinaryArchive.read(kept, message, parts);
        return parts.messages();
    }
}
