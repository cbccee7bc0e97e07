package dev.weir.bloblang.value;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An object of a few fields, in a quarter of the memory of a hash map. Most parsed objects are such. */
final class SmallObject extends AbstractMap<String, @Nullable Object> {
    static final int MAX_FIELDS = 12;

    /** Each key, followed by its value. No key repeats. */
    private final @Nullable Object[] fields;

    SmallObject(@Nullable Object[] fields) {
        this.fields = fields;
    }

    /** The place of a key among the first {@code length} entries of such an array, or {@code length}. */
    static int indexOf(@Nullable Object key, @Nullable Object[] fields, int length) {
        int at = 0;
        while (at < length && !Objects.equals(fields[at], key)) {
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
        return indexOf(key, fields, fields.length) < fields.length;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int at = indexOf(key, fields, fields.length);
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
