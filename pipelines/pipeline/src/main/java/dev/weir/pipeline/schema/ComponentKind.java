package dev.weir.pipeline.schema;

import java.util.Locale;

/** What part a component plays. */
public enum ComponentKind {
    INPUT,
    PROCESSOR,
    OUTPUT,
    CACHE,
    RATE_LIMIT;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The top-level list that holds resources of this kind. */
    public String resourcesField() {
        return word() + "_resources";
    }
}
