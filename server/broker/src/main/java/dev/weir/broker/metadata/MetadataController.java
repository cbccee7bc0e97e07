package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessEdit;
import dev.weir.broker.api.TopicCreator;
import dev.weir.broker.catalog.Catalog;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The way in to metadata, on any node. Callable from any thread; callbacks run on any. */
public interface MetadataController {
    Catalog catalog();

    /** The stored settings of brokers and groups, by resource. */
    Map<ConfigResource, Map<String, String>> resourceSettings();

    /** Of the latest change to a topic or to access that clients can see. */
    long version();

    /** Reports a result for each change, in order, once the catalog shows them all. */
    void change(List<? extends TopicChange> changes, boolean validateOnly, Consumer<List<TopicResult>> done);

    /** For topics that a client has merely asked about, which any node may be told of. Reports in order. */
    default void createMissing(List<String> names, int partitions, int replicationFactor, Consumer<List<Errors>> done) {
        change(
                names.stream()
                        .map(name -> new CreateTopic(name, partitions, replicationFactor, Map.of()))
                        .toList(),
                false,
                results -> done.accept(
                        results.stream().map(result -> result.error().error()).toList()));
    }

    /** One that works on any node, given one that works on the node that leads the metadata. */
    default TopicCreator topicCreator(TopicCreator onLeader) {
        return onLeader;
    }

    /** Reports once the change is durable and visible. */
    void changeSettings(ConfigResource resource, SettingsEdit edit, boolean validateOnly, Consumer<ApiError> done);

    /** Changes ACLs, users or quotas, and reports once the catalog shows it. */
    void changeAccess(AccessEdit edit, Consumer<ApiError> done);

    /** Reports an id that was never given before, or nothing if none can be reserved just now. */
    void takeProducerId(Consumer<OptionalLong> done);
}
