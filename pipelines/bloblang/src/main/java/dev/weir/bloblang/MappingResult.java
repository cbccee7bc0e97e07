package dev.weir.bloblang;

import dev.weir.bloblang.value.SpecialValue;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a mapping made of a message. */
public final class MappingResult {
    private final @Nullable Object root;
    private final Map<String, Object> metadata;

    MappingResult(@Nullable Object root, Map<String, Object> metadata) {
        this.root = root;
        this.metadata = metadata;
    }

    /** Whether the message is to be dropped. */
    public boolean isDeleted() {
        return root == SpecialValue.DELETED;
    }

    /** Whether {@code root} was given a value. If not, and unless it is deleted, the message keeps its content. */
    public boolean hasValue() {
        return !(root instanceof SpecialValue);
    }

    /**
     * The new content. A string or byte array is raw content, not a JSON string: see {@link Json#toBytes}.
     *
     * @throws IllegalStateException unless {@link #hasValue}
     */
    public @Nullable Object value() {
        if (!hasValue()) {
            throw new IllegalStateException("the mapping gave root no value");
        }
        return root;
    }

    /** All of the metadata afterwards: the message's own map if the mapping assigned none. In place of null it has a value that {@link Json} writes as null. */
    public Map<String, Object> metadata() {
        return metadata;
    }
}
