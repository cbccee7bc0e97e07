package dev.weir.broker.api;

import java.util.Set;
import org.apache.kafka.common.message.SyncGroupResponseData;

/** A reply to SyncGroup that the coordinator has worked out from the catalog, so that it shows which topics exist and their partitions. */
public final class CoordinatorAssignment extends SyncGroupResponseData {
    private final Set<String> subscribedTopics;

    public CoordinatorAssignment(Set<String> subscribedTopics) {
        this.subscribedTopics = subscribedTopics;
    }

    /** Not sent. The member must be allowed to describe them all. */
    public Set<String> subscribedTopics() {
        return subscribedTopics;
    }
}
