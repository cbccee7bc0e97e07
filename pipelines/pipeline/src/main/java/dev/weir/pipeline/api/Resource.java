package dev.weir.pipeline.api;

/** The label of a cache or rate limit, which lint has found. See {@link Context#resource}. */
public final class Resource<T> {
    private final Class<T> type;
    private final String label;

    Resource(Class<T> type, String label) {
        this.type = type;
        this.label = label;
    }

    public Class<T> type() {
        return type;
    }

    public String label() {
        return label;
    }
}
