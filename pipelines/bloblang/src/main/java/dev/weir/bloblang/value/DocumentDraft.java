package dev.weir.bloblang.value;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document under construction. It copies an object the first time it writes to it, and shares all the rest. */
public final class DocumentDraft {
    private @Nullable Object root;
    private Object ownership = new Object();

    public DocumentDraft(@Nullable Object root) {
        this.root = root;
    }

    /** The document so far. Later writes leave it as it is. */
    public @Nullable Object snapshot() {
        ownership = new Object();
        return root;
    }

    /** What is at a path so far. Later writes leave it as it is, and only an object or array makes them copy. */
    public @Nullable Object get(FieldPath path) {
        Object value = path.get(root);
        if (value instanceof Map || value instanceof List) {
            ownership = new Object();
        }
        return value;
    }

    /** Sets the path, or removes it if the value is {@link SpecialValue#DELETED}. */
    public void set(FieldPath path, @Nullable Object value) {
        root = with(root, path, 0, value);
    }

    private @Nullable Object with(@Nullable Object node, FieldPath path, int depth, @Nullable Object value) {
        if (depth == path.length()) {
            return value;
        } else if (node == null || node == SpecialValue.NOTHING) {
            return value == SpecialValue.DELETED && depth > 0 ? node : withField(Map.of(), path, depth, value);
        } else if (node instanceof Map) {
            return withField(Values.object(node), path, depth, value);
        } else if (node instanceof List<?> array) {
            return withElement(array, path, depth, value);
        } else if (value == SpecialValue.DELETED) {
            return node;
        }
        throw new EvaluationFailure("unable to set target path " + path + " as the value of "
                + (depth == 0 ? "the root" : path.segment(depth - 1))
                + " was a non-object type (" + Values.typeOf(node) + ")");
    }

    private Object withField(Map<String, @Nullable Object> object, FieldPath path, int depth, @Nullable Object value) {
        Copy copy = object instanceof Copy own && own.ownership == ownership
                ? own
                : MemoryBudget.current().charged(new Copy(object, ownership));
        String key = path.segment(depth);
        Object child = with(copy.get(key), path, depth + 1, value);
        if (child == SpecialValue.DELETED) {
            copy.remove(key);
        } else if (child != null || value != SpecialValue.DELETED) {
            copy.put(key, child);
        }
        return copy;
    }

    private Object withElement(List<?> array, FieldPath path, int depth, @Nullable Object value) {
        List<@Nullable Object> copy = MemoryBudget.current().charged(new ArrayList<>(array));
        String segment = path.segment(depth);
        int index = FieldPath.indexIn(array, segment);
        if (index >= 0) {
            Object child = with(array.get(index), path, depth + 1, value);
            if (child == SpecialValue.DELETED) {
                copy.remove(index);
            } else {
                copy.set(index, child);
            }
        } else if (value != SpecialValue.DELETED) {
            if (!segment.equals("-")) {
                throw new EvaluationFailure("unable to set target path " + path + " as '" + segment
                        + "' is not an index of an array of length " + array.size());
            }
            copy.add(with(null, path, depth + 1, value));
        }
        return copy;
    }

    /** An object that nothing but the holder of its ownership token has seen. */
    private static final class Copy extends HashMap<String, @Nullable Object> {
        private static final long serialVersionUID = 1;

        private final transient Object ownership;

        Copy(Map<String, @Nullable Object> original, Object ownership) {
            super(original);
            this.ownership = ownership;
        }
    }
}
