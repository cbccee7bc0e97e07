package dev.weir.broker.route;

import dev.weir.broker.catalog.Topic;

/** A topic that the metadata does not have, and that clients can only read. Safe to use from any thread. */
public interface DerivedTopic {
    Topic topic();

    PartitionRoute routeOf(int index);
}
