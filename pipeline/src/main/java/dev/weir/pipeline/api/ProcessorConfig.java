package dev.weir.pipeline.api;

import dev.weir.pipeline.schema.Blueprint;

/** A processor inside another component's config, checked but not yet built. See {@link Context#processor}. */
public final class ProcessorConfig {
    private final Blueprint blueprint;

    ProcessorConfig(Blueprint blueprint) {
        this.blueprint = blueprint;
    }

    @Internal
    public Blueprint blueprint() {
        return blueprint;
    }
}
