package dev.weir.bloblang.value;

import java.math.BigInteger;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Estimates of the heap that values take, in bytes. A part that occurs twice counts twice. */
public final class Weights {
    /** A string or byte array, without its content. */
    public static final int TEXT = 44;
    /** A place in an array, with the room that a growing array keeps free. */
    public static final int ELEMENT = 6;

    public static final int ARRAY = 44;
    static final int SMALL_OBJECT = 44;
    static final int SMALL_FIELD = 12;
    /** A hash map, without its fields. */
    public static final int OBJECT = 96;
    /** A field of a hash map, without its key and value. */
    public static final int FIELD = 44;

    private Weights() {}

    /** The whole value. Counting stops soon after {@code most}, since a value that repeats its parts may be endless. */
    public static long deep(@Nullable Object value, long most) {
        if (!(value instanceof Map || value instanceof List)) {
            return shallow(value);
        }
        long total = 0;
        Deque<Iterator<?>> unfinished = new ArrayDeque<>();
        unfinished.push(List.of(value).iterator());
        while (!unfinished.isEmpty() && total <= most) {
            if (!unfinished.element().hasNext()) {
                unfinished.pop();
                continue;
            }
            Object part = unfinished.element().next();
            if (part instanceof Map.Entry<?, ?> field) {
                // The keys of small objects are mostly shared with others like them.
                part = field.getValue();
                total += field instanceof AbstractMap.SimpleImmutableEntry ? 0 : shallow(field.getKey());
            }
            total += shallow(part);
            if (part instanceof Map<?, ?> object && !object.isEmpty()) {
                unfinished.push(object.entrySet().iterator());
            } else if (part instanceof List<?> array && !array.isEmpty()) {
                unfinished.push(array.iterator());
            }
        }
        return total;
    }

    /** Without the values inside it. What all parsed values share, such as an empty object, weighs nothing. */
    public static long shallow(@Nullable Object value) {
        if (value instanceof String text) {
            return text.isEmpty() ? 0 : TEXT + (long) text.length();
        } else if (value instanceof Long number) {
            return number == number.byteValue() ? 0 : 24;
        } else if (value == null || value instanceof Boolean || value instanceof SpecialValue) {
            return 0;
        } else if (value instanceof JsonNumber) {
            return 16L + TEXT + value.toString().length();
        } else if (value instanceof byte[] bytes) {
            return TEXT + (long) bytes.length;
        } else if (value instanceof SmallObject object) {
            return SMALL_OBJECT + (long) SMALL_FIELD * object.size();
        } else if (value instanceof Map<?, ?> object) {
            return object.isEmpty() && !(object instanceof HashMap) ? 0 : OBJECT + (long) FIELD * object.size();
        } else if (value instanceof List<?> array) {
            return array.isEmpty() && !(array instanceof ArrayList) ? 0 : ARRAY + (long) ELEMENT * array.size();
        }
        return value instanceof Double ? 24 : value instanceof BigInteger big ? 64 + big.bitLength() / 8 : 96;
    }
}
