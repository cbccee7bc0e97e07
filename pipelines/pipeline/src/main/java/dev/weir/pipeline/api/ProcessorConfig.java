package dev.weir.pipeline.api;

import dev.weir.pipeline.schema.ComponentConfig;

/** A processor inside another component's config, checked but not yet built. See {@link Context#processor}. */
public final class ProcessorConfig {
    private final ComponentConfig component;

    ProcessorConfig(ComponentConfig component) {
        this.component = component;
    }

    /**
     * For the engine, which builds it.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on methods too.
    @Internal
    public ComponentConfig component() {
        return component;
    }
}
