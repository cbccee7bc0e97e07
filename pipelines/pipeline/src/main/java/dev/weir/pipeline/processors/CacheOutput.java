package dev.weir.pipeline.processors;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;

/** Writes each message to a cache. It is here since it shares its keys with the processors. */
record CacheOutput(Config config, Cache cache) implements Output {
    private static final Field<Resource<Cache>> TARGET =
            Field.required("target", Type.cache(), CacheProcessors.CACHE_DOC);
    private static final Field<Interpolation> KEY = Field.withDefault(
            "key", Type.interpolation(), "${!count(\"items\")}-${!timestamp_unix_nano()}", "The key.");
    private static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    static final Component COMPONENT = Component.output(
            "cache",
            "Sets a key of a cache to the content of each message. It lasts only as long as that cache keeps it.",
            Type.block(TARGET, KEY, CacheProcessors.TTL, MAX_IN_FLIGHT),
            (config, context) -> new CacheOutput(config, context.resource(config.get(TARGET))));

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT).withMaxInFlight(config.get(MAX_IN_FLIGHT));
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        for (int index = 0; index < batch.size(); index++) {
            try {
                cache.set(
                        CacheProcessors.keyOf(config.get(KEY), batch, index),
                        batch.get(index).bytes(),
                        CacheProcessors.ttlOf(config, batch, index));
            } catch (IOException | IllegalArgumentException failure) {
                throw PartialWriteException.stoppedAt(index, failure);
            }
        }
    }
}
