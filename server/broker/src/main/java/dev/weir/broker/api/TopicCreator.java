package dev.weir.broker.api;

import java.util.function.Consumer;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;

/** Creates topics as CreateTopics does, from any node and any thread. It checks no ACL. */
public interface TopicCreator {
    void create(CreateTopicsRequestData request, Consumer<CreateTopicsResponseData> done);
}
