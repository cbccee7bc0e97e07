package dev.weir.broker.group;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;

/** Topics of four partitions each, unless a test says otherwise. */
public final class FakeCatalog implements Catalog {
    private final Map<String, Topic> topics = new HashMap<>();
    private long created;
    private AccessState access = AccessState.EMPTY;

    TopicId create(String name) {
        return create(name, 4);
    }

    TopicId create(String name, int partitions) {
        TopicId id = new TopicId(1, ++created);
        topics.put(name, new Topic(id, name, Collections.nCopies(partitions, new LaneId(2)), Map.of(), null));
        return id;
    }

    public void put(Topic topic) {
        topics.put(topic.name(), topic);
    }

    /** As CreateTopics would, but with none of its checks. */
    void createAll(CreateTopicsRequestData request, Consumer<CreateTopicsResponseData> done) {
        request.topics().stream()
                .filter(topic -> topic(topic.name()) == null)
                .forEach(topic -> create(topic.name(), topic.numPartitions()));
        done.accept(new CreateTopicsResponseData());
    }

    TopicId delete(String name) {
        return topics.remove(name).id();
    }

    @Override
    public Topic topic(String name) {
        return topics.get(name);
    }

    @Override
    public Topic topic(TopicId id) {
        return topics().stream()
                .filter(topic -> topic.id().equals(id))
                .findFirst()
                .orElse(null);
    }

    @Override
    public long version() {
        return 2 * created - topics.size();
    }

    @Override
    public Collection<Topic> topics() {
        return topics.values();
    }

    @Override
    public AccessState access() {
        return access;
    }

    /** Makes a new object, as every change to ACLs, users or quotas does. */
    public void changeAccess() {
        access = new AccessState(access.acls(), access.users(), access.quotas());
    }
}
