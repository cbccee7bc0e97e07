package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import dev.weir.pipeline.api.Type;
import java.util.List;

/** Lists the processors of this package. */
public final class Processors implements ComponentProvider {
    @Override
    public List<Component> components() {
        return List.of(
                Mappings.MAPPING,
                Mappings.BLOBLANG,
                Mappings.MUTATION,
                Branch.COMPONENT,
                Switch.COMPONENT,
                EachMessage.TRY,
                EachMessage.CATCH,
                EachMessage.TRY_CATCH,
                EachMessage.FOR_EACH,
                Log.COMPONENT,
                Sleep.COMPONENT,
                Archive.COMPONENT,
                Unarchive.COMPONENT,
                Compression.COMPRESS,
                Compression.DECOMPRESS,
                Regrouping.SPLIT,
                Regrouping.GROUP_BY_VALUE,
                Caching.CACHE,
                Dedupe.COMPONENT,
                Caching.RATE_LIMIT,
                Metric.COMPONENT,
                Retrying.COMPONENT,
                Component.processor("noop", "Does nothing.", Type.fieldless(), (config, context) -> List::of));
    }
}
