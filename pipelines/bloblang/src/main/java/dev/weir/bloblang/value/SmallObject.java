package dev.weir.bloblang.value;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object of a few fields, in a quarter of the memory of a hash map. Most parsed objects are such. */
final class SmallObject extends AbstractMap<String, @Nullable Object> {
    static final int MAX_FIELDS = 12;

    /** Each key, followed by its value. The keys are in the order in which JSON is written, and none repeats. */
    private final @Nullable Object[] fields;

    SmallObject(@Nullable Object[] fields) {
        this.fields = fields;
    }

    /** Sets a field among the first {@code length} entries of such an array, and returns how many it then has. */
    static int put(@Nullable Object[] fields, int length, String key, @Nullable Object value) {
        int at = length;
        for (; at > 0; at -= 2) {
            int order = Comparison.compareText((String) requireNonNull(fields[at - 2]), key);
            if (order == 0) {
                fields[at - 1] = value;
                return length;
            } else if (order < 0) {
                break;
            }
        }
        for (int i = length - 1; i >= at; i--) {
            fields[i + 2] = fields[i];
        }
        fields[at] = key;
        fields[at + 1] = value;
        return length + 2;
    }

    /** Each key of any object, in order, followed by its value. The array may be shared. */
    static @Nullable Object[] sortedFields(Map<String, @Nullable Object> object) {
        if (object instanceof SmallObject small) {
            return small.fields;
        }
        @Nullable Object[] fields = new Object[2 * object.size()];
        int length = 0;
        if (object.size() <= MAX_FIELDS) {
            for (Entry<String, @Nullable Object> field : object.entrySet()) {
                length = put(fields, length, field.getKey(), field.getValue());
            }
        } else {
            for (String key : Comparison.sortedKeys(object)) {
                fields[length++] = key;
                fields[length++] = object.get(key);
            }
        }
        return fields;
    }

    private int indexOf(@Nullable Object key) {
        int at = 0;
        while (at < fields.length && !Objects.equals(fields[at], key)) {
            at += 2;
        }
        return at;
    }

    @Override
    public int size() {
        return fields.length / 2;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return indexOf(key) < fields.length;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int at = indexOf(key);
        return at < fields.length ? fields[at + 1] : null;
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return fields.length / 2;
            }

            @Override
            public Iterator<Entry<String, @Nullable Object>> iterator() {
                return new Entries();
            }
        };
    }

    private final class Entries implements Iterator<Entry<String, @Nullable Object>> {
        private int at;

        @Override
        public boolean hasNext() {
            return at < fields.length;
        }

        @Override
        public Entry<String, @Nullable Object> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            at += 2;
            return new SimpleImmutableEntry<String, @Nullable Object>(
                    (String) requireNonNull(fields[at - 2]), fields[at - 1]);
        }
    }
}
