package dev.weir.broker.catalog;

import dev.weir.broker.access.store.AccessState;
import dev.weir.log.TopicId;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** The topics that clients can use now: a topic appears only once its lanes hold its partitions. */
public interface Catalog {
    @Nullable
    Topic topic(String name);

    @Nullable
    Topic topic(TopicId id);

    Collection<Topic> topics();

    /** In order, beginning with this name or the next after it. */
    default Iterable<String> namesFrom(String first) {
        return topics().stream()
                .map(Topic::name)
                .filter(name -> name.compareTo(first) >= 0)
                .sorted()
                .toList();
    }

    /** The ACLs, users and quotas in force. A change replaces the whole object. */
    AccessState access();

    /** Rises once a change can be seen here. */
    long version();
}
