package dev.weir.pipeline.assembly;

import dev.weir.pipeline.yaml.ConfigLocation;

/** A component's factory failed. The message is free of secrets. */
public final class BuildFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient ConfigLocation place;

    BuildFailure(ConfigLocation place, String message) {
        super(message);
        this.place = place;
    }

    public ConfigLocation place() {
        return place;
    }
}
