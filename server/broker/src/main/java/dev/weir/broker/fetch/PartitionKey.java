package dev.weir.broker.fetch;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.broker.route.PartitionRouter;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.protocol.Errors;

/** A partition as the client names it: by topic name before version 13, and by topic id since. */
record PartitionKey(String topicName, Uuid topicId, int index) {

    PartitionRoute route(PartitionRouter router) {
        return isById() ? router.toRead(topicId, index) : router.toRead(topicName, index);
    }

    private boolean isById() {
        return topicName.isEmpty() && !Uuid.ZERO_UUID.equals(topicId);
    }

    boolean isInSameTopicAs(PartitionKey other) {
        return topicName.equals(other.topicName) && topicId.equals(other.topicId);
    }

    Errors deletedTopicError() {
        return isById() ? Errors.UNKNOWN_TOPIC_ID : Errors.UNKNOWN_TOPIC_OR_PARTITION;
    }
}
