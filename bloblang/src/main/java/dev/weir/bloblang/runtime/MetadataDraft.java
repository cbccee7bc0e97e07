package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.Values;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The metadata of the message being made, which is the original's until the first assignment. */
public final class MetadataDraft {
    private final Batch batch;
    private final int index;
    private @Nullable Map<String, Object> changed;

    MetadataDraft(Batch batch, int index) {
        this.batch = batch;
        this.index = index;
    }

    /** Later assignments may change the map. */
    public Map<String, Object> current() {
        return changed == null ? batch.metadata(index) : changed;
    }

    /** Null removes the key too: a missing key reads as null, and callers get a map without nulls. */
    void set(String key, @Nullable Object value) {
        if (changed == null) {
            changed = new LinkedHashMap<>(batch.metadata(index));
        }
        if (value == null || value == Marker.DELETED) {
            changed.remove(key);
        } else {
            changed.put(key, value);
        }
    }

    void replace(@Nullable Object value) {
        Map<String, @Nullable Object> entries = value == Marker.DELETED ? Map.of() : Values.object(value);
        changed = new LinkedHashMap<>();
        entries.forEach(this::set);
    }
}
