package dev.weir.pipeline.assembly;

import dev.weir.pipeline.yaml.Place;

/** A component's factory failed. The message is free of secrets. */
public final class BuildFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Place place;

    BuildFailure(Place place, String message) {
        super(message);
        this.place = place;
    }

    public Place place() {
        return place;
    }
}
