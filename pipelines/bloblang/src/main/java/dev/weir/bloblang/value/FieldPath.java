package dev.weir.bloblang.value;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A way into a value, through object keys and array indexes. */
public final class FieldPath {
    public static final FieldPath EMPTY = new FieldPath(List.of());

    private final String[] segments;

    public FieldPath(List<String> segments) {
        this.segments = segments.toArray(new String[0]);
    }

    /** Dots separate the segments, in which {@code ~1} stands for a dot and {@code ~0} for a tilde. */
    public static FieldPath parse(String dotted) {

        return new FieldPath(Stream.of(dotted.split("\\.", -1))
                .map(segment -> segment.replace("~1", ".").replace("~0", "~"))
                .toList());
    }

    public int length() {
        return segments.length;
    }

    public String segment(int index) {
        return segments[index];
    }

    public FieldPath then(String segment) {
        return new FieldPath(
                Stream.concat(Stream.of(segments), Stream.of(segment)).toList());
    }

    /** Null if there is nothing at this path. */
    public @Nullable Object get(@Nullable Object value) {
        Object found = find(value, 0);
        return found == SpecialValue.NOTHING ? null : found;
    }

    public boolean existsIn(@Nullable Object value) {
        return find(value, 0) != SpecialValue.NOTHING;
    }

    private @Nullable Object find(@Nullable Object start, int from) {
        Object value = start;
        for (int i = from; i < segments.length; i++) {
            String segment = segments[i];
            if (value instanceof Map<?, ?> object) {
                value = object.get(segment);
                if (value == null && !object.containsKey(segment)) {
                    return SpecialValue.NOTHING;
                }
            } else if (value instanceof List<?> array) {
                if (segment.equals("*")) {
                    return findInEach(array, i + 1);
                }
                int index = indexIn(array, segment);
                value = index < 0 ? SpecialValue.NOTHING : array.get(index);
            } else {
                return SpecialValue.NOTHING;
            }
        }
        return value;
    }

    private Object findInEach(List<?> array, int from) {
        List<@Nullable Object> found = new ArrayList<>();
        for (Object element : array) {
            Object value = find(element, from);
            if (value != SpecialValue.NOTHING) {
                found.add(value);
            }
        }
        return found.isEmpty() ? SpecialValue.NOTHING : MemoryBudget.current().charged(found);
    }

    /** Negative unless the segment is an index of the array. */
    static int indexIn(List<?> array, String segment) {
        long index = segment.isEmpty() ? -1 : 0;
        for (int i = 0; i < segment.length(); i++) {
            char digit = segment.charAt(i);
            index = index * 10 + digit - '0';
            if (digit < '0' || digit > '9' || index >= array.size()) {
                return -1;
            }
        }
        return (int) index;
    }

    @Override
    public String toString() {
        return String.join(".", segments);
    }
}
