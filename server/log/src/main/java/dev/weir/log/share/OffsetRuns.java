package dev.weir.log.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Gives some offsets a value each. Its size follows the number of runs of equal values, and not the number of offsets. */
public final class OffsetRuns<V> {
    private final TreeMap<Long, Range<V>> byFirstOffset = new TreeMap<>();
    private long offsetCount;

    /** The offsets [first, end). */
    public record Range<V>(long first, long end, V value) {
        public long length() {
            return end - first;
        }
    }

    public int rangeCount() {
        return byFirstOffset.size();
    }

    public long offsetCount() {
        return offsetCount;
    }

    /** In order. It is a view. */
    public Collection<Range<V>> all() {
        return Collections.unmodifiableCollection(byFirstOffset.values());
    }

    /** The range that holds the offset, or else the next one. */
    public @Nullable Range<V> firstFrom(long offset) {
        Map.Entry<Long, Range<V>> found = byFirstOffset.floorEntry(offset);
        if (found == null || found.getValue().end() <= offset) {
            found = byFirstOffset.higherEntry(offset);
        }
        return found == null ? null : found.getValue();
    }

    /** The parts of the ranges that lie in [first, end), in order. */
    public List<Range<V>> within(long first, long end) {
        List<Range<V>> parts = new ArrayList<>(1);
        for (long at = first; at < end; ) {
            Range<V> next = firstFrom(at);
            if (next == null || next.first() >= end) {
                break;
            }
            parts.add(new Range<>(Math.max(first, next.first()), Math.min(end, next.end()), next.value()));
            at = next.end();
        }
        return parts;
    }

    public void put(long first, long end, V value) {
        if (first >= end) {
            return;
        }
        remove(first, end);
        offsetCount += end - first;
        Map.Entry<Long, Range<V>> before = byFirstOffset.lowerEntry(first);
        Range<V> after = byFirstOffset.get(end);
        boolean joinsAfter = after != null && after.value().equals(value);
        if (joinsAfter) {
            byFirstOffset.remove(end);
        }
        long mergedFirst = before != null
                        && before.getValue().end() == first
                        && before.getValue().value().equals(value)
                ? before.getKey()
                : first;
        byFirstOffset.put(
                mergedFirst,
                new Range<>(mergedFirst, joinsAfter ? requireNonNull(after).end() : end, value));
    }

    public void remove(long first, long end) {
        for (Range<V> cut = firstFrom(first); first < end && cut != null && cut.first() < end; cut = firstFrom(first)) {
            byFirstOffset.remove(cut.first());
            offsetCount -= Math.min(end, cut.end()) - Math.max(first, cut.first());
            if (cut.first() < first) {
                byFirstOffset.put(cut.first(), new Range<>(cut.first(), first, cut.value()));
            }
            if (cut.end() > end) {
                byFirstOffset.put(end, new Range<>(end, cut.end(), cut.value()));
            }
        }
    }
}
