package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessEdit;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.StateTable;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.requests.ApiError;

/** The one writer of metadata, on the node that leads its lane. Callable from any thread; callbacks run on that lane's loop. */
public final class LeadingController implements MetadataController {
    private final StateTable table;
    private final Loop loop;
    private final LaneLayout layout;
    private final long loadedVersion;
    private final PublishedCatalog catalog;
    private final TopicRollout rollout;
    private final MutationQueue mutations;
    private final ProducerIds producerIds;
    private final ResourceSettings resourceSettings;
    private final List<TopicRecord> toReconcile;

    private LeadingController(
            StateTable table,
            StoredMetadata stored,
            LaneLayout layout,
            PublishedCatalog catalog,
            Consumer<Map<ConfigResource, Map<String, String>>> onNodeSettings) {
        TopicIndex index = new TopicIndex();
        stored.topics.stream().filter(topic -> !topic.deleted()).forEach(topic -> index.replace(null, topic));
        this.table = table;
        this.loop = table.loop();
        this.layout = layout;
        this.loadedVersion = stored.version;
        this.catalog = catalog;
        this.producerIds = new ProducerIds(table, stored.firstUnreservedProducerId);
        this.rollout = new TopicRollout(table, catalog, producerIds);
        this.mutations = new MutationQueue(table, index, rollout, catalog, stored.version);
        this.resourceSettings = new ResourceSettings(table, stored.settings, onNodeSettings);
        this.toReconcile = stored.topics;
    }

    /**
     * Reads the metadata lane's table, and founds or extends the lane layout. The cause of a failure is an
     * {@link UnreadableRecordException} or an {@link IOException}, with one line for the operator.
     */
    public static CompletableFuture<LeadingController> load(
            StateTable table, LiveSettings nodeSettings, int nodeId, int shards) {
        Function<StoredMetadata, CompletableFuture<LeadingController>> build = stored -> {
            PublishedCatalog catalog = PublishedCatalog.of(stored, nodeSettings.current());
            var updater = new SettingsUpdater(nodeSettings, nodeId, catalog);
            updater.apply(stored.settings);
            return LanePlanner.layOut(table, stored, nodeId, shards)
                    .thenApply(layout -> new LeadingController(table, stored, layout, catalog, updater::apply));
        };
        return CompletableFuture.supplyAsync(() -> StoredMetadata.read(table::forEach), table.loop())
                .thenComposeAsync(build, table.loop());
    }

    /** For a cluster, whose layout is made elsewhere, and whose nodes take their settings from their mirrors. Call it on the table's loop. */
    public static LeadingController ofCluster(StateTable table, Settings nodeSettings, Supplier<ClusterLayout> layout) {
        StoredMetadata stored = StoredMetadata.read(table::forEach);
        PublishedCatalog catalog = PublishedCatalog.of(stored, nodeSettings);
        LeadingController controller = new LeadingController(
                table, stored, new LaneLayout(List.of(), List.of(), stored.laneOfSlot), catalog, unused -> {});
        controller.rollout.follow(layout);
        return controller;
    }

    /** For a lane that has been founded anew, and so has forgotten every topic. Call it on the table's loop. */
    public void resendAllTo(LaneId lane) {
        rollout.resendAllTo(lane, StoredMetadata.read(table::forEach).topics);
    }

    /** Takes up lanes that were founded since the start, and sends any lane that is back what it has missed. */
    public void reconcileLanes(Map<LaneId, TopicHost> dataLanes) {
        loop.execute(() -> {
            rollout.addMissing(dataLanes);
            mutations.redeliver();
        });
    }

    public LaneLayout layout() {
        return layout;
    }

    /** Holds every stored topic from the first, but their lanes may lag until {@link #start} has completed. */
    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Map<ConfigResource, Map<String, String>> resourceSettings() {
        return resourceSettings.all();
    }

    @Override
    public void changeSettings(
            ConfigResource resource, SettingsEdit edit, boolean validateOnly, Consumer<ApiError> done) {
        resourceSettings.change(resource, edit, validateOnly, done);
    }

    @Override
    public long version() {
        return catalog.version();
    }

    /**
     * Brings the data lanes up to date, and then begins to take changes. Call it once.
     *
     * @param dataLanes a lane that is left out counts as offline
     * @param onTopicDeleted hears of each deletion at least once, after the topic has left the catalog
     */
    public CompletableFuture<Void> start(Map<LaneId, TopicHost> dataLanes, Consumer<TopicId> onTopicDeleted) {
        CompletableFuture<?>[] checks = dataLanes.entrySet().stream()
                .filter(lane -> lane.getValue().isOnline())
                .map(lane -> CompletableFuture.runAsync(
                        () -> requireNotAhead(lane.getKey(), lane.getValue()),
                        lane.getValue().loop()))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(checks).thenComposeAsync(unused -> reconcile(dataLanes, onTopicDeleted), loop);
    }

    @Override
    public void change(List<? extends TopicChange> changes, boolean validateOnly, Consumer<List<TopicResult>> done) {
        MetadataMutation mutation = new TopicMutation(changes, validateOnly, done);
        loop.execute(() -> mutations.add(mutation));
    }

    @Override
    public void changeAccess(AccessEdit edit, Consumer<ApiError> done) {
        loop.execute(() -> mutations.add(new AccessMutation(edit, done)));
    }

    @Override
    public void takeProducerId(Consumer<OptionalLong> done) {
        loop.execute(() -> producerIds.allocate(done));
    }

    private CompletableFuture<Void> reconcile(Map<LaneId, TopicHost> dataLanes, Consumer<TopicId> onTopicDeleted) {
        CompletableFuture<Void> reconciled = new CompletableFuture<>();
        rollout.connect(dataLanes, onTopicDeleted);
        rollout.deliverAndPublish(toReconcile, () -> {
            toReconcile.clear();
            mutations.resume();
            reconciled.complete(null);
        });
        return reconciled;
    }

    /** Such a lane would ignore the next changes as repeats, and topics would be created with no partitions. */
    private void requireNotAhead(LaneId lane, TopicHost host) {
        if (host.topicsVersion() > loadedVersion) {
            throw new UnreadableRecordException(
                    "The metadata is at version %s, but %s has seen version %s. Restore every lane from the same copy."
                            .formatted(loadedVersion, lane, host.topicsVersion()));
        }
    }
}
