package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.log.TopicId;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.table.TableChange;
import dev.weir.settings.LiveSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * What this node's replica of the metadata lane holds, in the form that shards read. It is fed on that lane's loop,
 * and may be read from any thread. A topic appears here once it is stored, a moment before its lanes have it.
 */
public final class MetadataMirror {
    private final PublishedCatalog catalog;
    private final SettingsUpdater updater;
    private final Consumer<TopicId> onTopicDeleted;
    private volatile PMap<ConfigResource, Map<String, String>> settings = HashTreePMap.empty();
    private volatile ClusterLayout layout = ClusterLayout.EMPTY;
    private volatile long index;
    private final Runnable onChange;

    public MetadataMirror(LiveSettings nodeSettings, int nodeId, Consumer<TopicId> onTopicDeleted, Runnable onChange) {
        this.onChange = onChange;
        catalog = new PublishedCatalog(new TopicDefaults(nodeSettings.current()));
        updater = new SettingsUpdater(nodeSettings, nodeId, catalog);
        this.onTopicDeleted = onTopicDeleted;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Map<ConfigResource, Map<String, String>> resourceSettings() {
        return settings;
    }

    /** The journal entry of the last write that it shows. */
    public long index() {
        return index;
    }

    public ClusterLayout layout() {
        return layout;
    }

    /** Shows the replica from now on, in place of any before it. Throws {@link UnreadableRecordException}. */
    public void follow(LaneReplica replica) {
        StoredMetadata stored = StoredMetadata.read(replica::forEachTableEntry);
        settings = HashTreePMap.from(stored.settings);
        updater.apply(settings);
        Set<TopicId> gone = catalog.topics().stream().map(Topic::id).collect(Collectors.toCollection(HashSet::new));
        stored.topics.forEach(topic -> gone.remove(topic.id()));
        gone.forEach(catalog::remove);
        gone.forEach(onTopicDeleted);
        stored.topics.forEach(this::publish);
        catalog.publish(AccessState.EMPTY.with(stored.access), stored.version);

        publishLayout(stored);
        onApplied(replica);
        replica.watchTable(changes -> {
            apply(replica, changes);
            onApplied(replica);
        });
    }

    private void onApplied(LaneReplica replica) {
        index = replica.journalPosition().index().value();
        onChange.run();
    }

    private void apply(LaneReplica replica, List<TableChange> changes) {
        StoredMetadata written = new StoredMetadata();
        List<TableChange> access = new ArrayList<>();
        boolean layoutChanged = false;
        for (TableChange change : changes) {
            switch (MetadataRecords.subjectOf(change.key())) {
                case ACCESS -> access.add(change);
                case TOPICS -> {
                    if (change.value() != null) {
                        MetadataRecords.read(change.key(), change.value(), written);
                    }
                }
                case SETTINGS -> publishSettings(change);
                case OTHER -> layoutChanged = true;
            }
        }
        written.topics.forEach(this::publish);
        catalog.publish(
                access.isEmpty() ? catalog.access() : catalog.access().with(access),
                Math.max(catalog.version(), written.version));
        if (layoutChanged) {
            publishLayout(StoredMetadata.read(visitor -> replica.forEachTableEntry((key, value) -> {
                if (MetadataRecords.subjectOf(key) == MetadataRecords.Subject.OTHER) {
                    visitor.accept(key, value);
                }
            })));
        }
    }

    private void publish(TopicRecord topic) {
        catalog.publish(topic);
        if (topic.deleted()) {
            onTopicDeleted.accept(topic.id());
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    private void publishSettings(TableChange change) {
        StoredMetadata written = new StoredMetadata();
        if (change.value() != null) {
            MetadataRecords.read(change.key(), change.value(), written);
        }
        settings = written.settings.isEmpty()
                ? settings.minus(MetadataRecords.resourceOf(change.key()))
                : settings.plusAll(written.settings);
        if (MetadataRecords.resourceOf(change.key()).type() == ConfigResource.Type.BROKER) {
            updater.apply(settings);
        }
    }

    private void publishLayout(StoredMetadata stored) {
        layout = stored.layout();
    }
}
