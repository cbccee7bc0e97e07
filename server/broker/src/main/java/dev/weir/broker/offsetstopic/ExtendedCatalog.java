package dev.weir.broker.offsetstopic;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A catalog with one more topic. */
record ExtendedCatalog(Catalog stored, Topic extra) implements Catalog {
    @Override
    public @Nullable Topic topic(String name) {
        return extra.name().equals(name) ? extra : stored.topic(name);
    }

    @Override
    public @Nullable Topic topic(TopicId id) {
        return extra.id().equals(id) ? extra : stored.topic(id);
    }

    @Override
    public Collection<Topic> topics() {
        return Stream.concat(stored.topics().stream(), Stream.of(extra)).toList();
    }

    /** It stays lazy, since a page takes only the first of what may be very many names. */
    @Override
    public Iterable<String> namesFrom(String first) {
        Iterable<String> names = stored.namesFrom(first);
        return extra.name().compareTo(first) < 0 ? names : () -> new Merged(names.iterator(), extra.name());
    }

    @Override
    public AccessState access() {
        return stored.access();
    }

    @Override
    public long version() {
        return stored.version();
    }

    /** Always holds one name back, and gives the lesser of that and the next. */
    private static final class Merged implements Iterator<String> {
        private final Iterator<String> sorted;
        private @Nullable String held;

        Merged(Iterator<String> sorted, String inserted) {
            this.sorted = sorted;
            held = inserted;
        }

        @Override
        public boolean hasNext() {
            return held != null;
        }

        @Override
        public String next() {
            String current = Objects.requireNonNull(held);
            String following = sorted.hasNext() ? sorted.next() : null;
            if (following != null && following.compareTo(current) < 0) {
                return following;
            }
            held = following;
            return current;
        }
    }
}
