package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The metadata of the message being made, which is the original's until the first assignment. */
public final class MetadataDraft {
    private final MessageBatch batch;
    private final int index;
    private @Nullable Map<String, Object> changed;

    MetadataDraft(MessageBatch batch, int index) {
        this.batch = batch;
        this.index = index;
    }

    /** Later assignments may change the map. */
    public Map<String, Object> current() {
        return changed == null ? batch.metadata(index) : changed;
    }

    /** A metadata value as a mapping sees it. */
    public static @Nullable Object valueOf(@Nullable Object stored) {
        return stored == SpecialValue.NULL ? null : stored;
    }

    public static Map<String, @Nullable Object> objectOf(Map<String, Object> metadata) {
        Map<String, @Nullable Object> object = new HashMap<>();
        metadata.forEach((key, stored) -> object.put(key, valueOf(stored)));
        return MemoryBudget.current().charged(object);
    }

    void set(String key, @Nullable Object value) {
        if (changed == null) {
            changed = new LinkedHashMap<>(batch.metadata(index));
        }
        if (value == SpecialValue.DELETED) {
            changed.remove(key);
        } else {
            changed.put(key, value == null ? SpecialValue.NULL : value);
        }
    }

    void replace(@Nullable Object value) {
        Map<String, @Nullable Object> entries = value == SpecialValue.DELETED ? Map.of() : Values.object(value);
        changed = new LinkedHashMap<>();
        entries.forEach(this::set);
    }
}
