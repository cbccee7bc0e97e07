package dev.weir.bloblang.value;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Indexing and slicing. Negative positions count from the end. Strings are counted in bytes, or in characters for brackets and indexes. */
public final class Slices {
    private Slices() {}

    public static int length(@Nullable Object value) {
        if (value instanceof List<?> array) {
            return array.size();
        } else if (Values.isText(value)) {
            return Values.bytes(value).length;
        }
        throw Values.expected("array or string", value);
    }

    public static @Nullable Object element(@Nullable Object value, long index) {
        int length = value instanceof String text ? text.codePointCount(0, text.length()) : length(value);
        long at = index < 0 ? index + length : index;
        if (at < 0 || at >= length) {
            throw new EvaluationFailure(
                    "index '" + index + "' was out of bounds for " + Values.typeOf(value) + " size: " + length);
        } else if (value instanceof byte[] bytes) {
            return (long) Byte.toUnsignedInt(bytes[(int) at]);
        }
        return value instanceof List<?> array ? array.get((int) at) : sliceCharacters(value, at, at + 1, 1);
    }

    /** For brackets: as {@link #slice}, but a string is cut between its characters. */
    public static Object sliceCharacters(@Nullable Object value, @Nullable Long low, @Nullable Long high, long step) {
        if (!(value instanceof String text)) {
            return slice(value, low, high, step);
        }
        MemoryBudget.current().expect(4L * text.length());
        int[] points = text.codePoints().toArray();
        Span span = Span.of(points.length, low, high, step);
        StringBuilder part = new StringBuilder();
        for (int i = 0; i < span.count(); i++) {
            part.appendCodePoint(points[span.at(i)]);
        }
        return Utf8.rejoined(part.toString());
    }

    /** Bounds beyond either end are moved to it; a missing bound is the end that the step implies. */
    public static Object slice(@Nullable Object value, @Nullable Long low, @Nullable Long high, long step) {
        Span span = Span.of(length(value), low, high, step);
        int count = span.count();
        if (value instanceof List<?> array) {
            List<@Nullable Object> part = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                part.add(array.get(span.at(i)));
            }
            return part;
        }
        byte[] bytes = Values.bytes(value);
        byte[] part = new byte[count];
        for (int i = 0; i < count; i++) {
            part[i] = bytes[span.at(i)];
        }
        return value instanceof String ? Utf8.decode(part) : part;
    }

    private record Span(long from, long step, int count) {
        static Span of(int length, @Nullable Long low, @Nullable Long high, long step) {
            if (step == 0) {
                throw new EvaluationFailure("the step of a slice cannot be zero");
            }
            int first = step > 0 ? 0 : -1;
            int last = first + length;
            long from = low == null ? (step > 0 ? first : last) : clamp(low, length, first);
            long to = high == null ? (step > 0 ? last : first) : clamp(high, length, first);
            return new Span(from, step, (int) Math.max(0, -Math.floorDiv(from - to, step)));
        }

        int at(int index) {
            return (int) (from + index * step);
        }
    }

    private static long clamp(long bound, int length, int first) {
        return Math.max(first, Math.min(first + length, bound < 0 ? bound + length : bound));
    }
}
