package dev.weir.pipeline.flow;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest failure anywhere in one pipeline. Any thread may use it. */
public final class LastError {
    /** The message is made only when asked for, since a failure may repeat for every record. */
    public record Entry(long atMillis, String path, Supplier<String> message) {}

    private volatile @Nullable Entry latest;

    void set(String path, Supplier<String> message) {
        latest = new Entry(System.currentTimeMillis(), path, message);
    }

    public Optional<Entry> get() {
        return Optional.ofNullable(latest);
    }
}
