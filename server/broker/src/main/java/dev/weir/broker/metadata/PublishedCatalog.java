package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.log.TopicId;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** The catalog that the controller writes and every shard reads. */
final class PublishedCatalog implements Catalog {
    private record Resolved(Map<String, String> overrides, int replicationFactor, TopicPolicy policy) {}

    private final Map<String, Topic> byName = new ConcurrentHashMap<>();
    private final Map<TopicId, Topic> byId = new ConcurrentHashMap<>();
    private final NavigableSet<String> names = new ConcurrentSkipListSet<>();
    private TopicDefaults defaults;
    private @Nullable Resolved lastResolved;
    private volatile AccessState access = AccessState.EMPTY;
    private volatile long version;

    PublishedCatalog(TopicDefaults defaults) {
        this.defaults = defaults;
    }

    @Override
    public @Nullable Topic topic(String name) {
        return byName.get(name);
    }

    @Override
    public @Nullable Topic topic(TopicId id) {
        return byId.get(id);
    }

    @Override
    public Collection<Topic> topics() {
        return Collections.unmodifiableCollection(byName.values());
    }

    @Override
    public Iterable<String> namesFrom(String first) {
        return Collections.unmodifiableSet(names.tailSet(first));
    }

    @Override
    public long version() {
        return version;
    }

    @Override
    public AccessState access() {
        return access;
    }

    void publish(AccessState state, long asOfVersion) {
        access = state;
        version = asOfVersion;
    }

    /** Shows all that is stored. Throws {@link UnreadableRecordException}. */
    static PublishedCatalog of(StoredMetadata stored, Settings nodeSettings) {
        PublishedCatalog catalog = new PublishedCatalog(new TopicDefaults(nodeSettings));
        stored.topics.forEach(catalog::publish);
        catalog.publish(AccessState.EMPTY.with(stored.access), stored.version);
        return catalog;
    }

    /** Whoever finds a topic by its name can also find it by its id, until it is deleted. */
    void publish(TopicRecord record) {

        if (record.deleted()) {
            remove(record.id());
        } else {
            Topic topic = new Topic(
                    record.id(), record.name(), record.lanes(), record.overrides(), policyOf(record), record.moves());
            byId.put(topic.id(), topic);
            byName.put(topic.name(), topic);
            names.add(topic.name());
        }
        version = Math.max(version, record.version());
    }

    /** Resolves every topic again, if the node's defaults have changed. */
    void useDefaults(TopicDefaults newDefaults) {
        if (newDefaults.settings().overrides().equals(defaults.settings().overrides())) {
            return;
        }
        defaults = newDefaults;
        lastResolved = null;
        Map<Resolved, TopicPolicy> shared = new HashMap<>();
        for (Topic old : List.copyOf(byId.values())) {
            // The replication factor only caps min.insync.replicas, which no node setting bears on.
            var before = new Resolved(old.overrides(), old.policy().minInSyncReplicas(), old.policy());
            Topic topic = old.withPolicy(shared.computeIfAbsent(
                    before, same -> defaults.policy(same.overrides(), same.replicationFactor())));
            byId.put(topic.id(), topic);
            byName.replace(topic.name(), old, topic);
        }
    }

    void remove(TopicId id) {
        Topic topic = byId.get(id);
        if (topic != null) {
            // The name may belong to a newer topic by now.
            if (byName.remove(topic.name(), topic)) {
                names.remove(topic.name());
            }
            byId.remove(id);
        }
    }

    /** Neighbouring topics mostly have the same settings, so thousands share one parse and one policy. */
    TopicPolicy policyOf(TopicRecord record) {
        Resolved last = lastResolved;
        if (last == null
                || last.replicationFactor() != record.replicationFactor()
                || !last.overrides().equals(record.overrides())) {
            last = new Resolved(record.overrides(), record.replicationFactor(), resolve(record));
            lastResolved = last;
        }
        return last.policy();
    }

    private TopicPolicy resolve(TopicRecord record) {
        try {
            return defaults.policy(record.overrides(), record.replicationFactor());
        } catch (SettingsException e) {
            throw new UnreadableRecordException("Topic '%s' has a setting from a newer release of Weir: %s"
                    .formatted(record.name(), e.problems().get(0).detail()));
        }
    }
}
