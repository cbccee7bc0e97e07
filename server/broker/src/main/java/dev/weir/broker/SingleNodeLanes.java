package dev.weir.broker;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.host.BrokerServices;
import dev.weir.broker.host.LaneAccess;
import dev.weir.broker.host.LaneProvider;
import dev.weir.broker.host.NodeParts;
import dev.weir.broker.metadata.LaneLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.LeadingController;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.log.LaneId;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.lane.Lane;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lanes of a node that has no peers. It opens them all at once, each on its shard, and leads them until it stops. */
final class SingleNodeLanes implements LaneProvider {
    private static final Logger LOG = LoggerFactory.getLogger(SingleNodeLanes.class);

    private final NodeParts parts;
    private final Map<LaneId, CompletableFuture<Lane>> opening = new LinkedHashMap<>();

    private final Map<LaneId, LaneRecord.Role> roles = new HashMap<>(Map.of(LaneId.METADATA, LaneRecord.Role.METADATA));

    SingleNodeLanes(NodeParts parts) throws IOException {
        if (parts.directory().isClustered()) {
            throw new IOException("data directory %s is node %d of cluster %s, so start it with --peers"
                    .formatted(
                            parts.directory().path(),
                            parts.directory().nodeId(),
                            parts.directory().clusterId()));
        }
        this.parts = parts;
    }

    /** Blocks until all is recovered and in step. */
    @Override
    public CompletableFuture<BrokerServices> services() {
        begin(LaneId.METADATA, parts.directory().hasBeenUsed());
        LeadingController controller = LeadingController.load(
                        requireNonNull(opening.get(LaneId.METADATA)).join(),
                        parts.liveSettings(),
                        parts.identity().nodeId(),
                        parts.shards().all().size())
                .join();
        try {
            parts.directory().markUsed();
        } catch (IOException failure) {
            return CompletableFuture.failedFuture(failure);
        }
        LaneLayout layout = controller.layout();
        layout.dataLanes().forEach(lane -> roles.put(lane, LaneRecord.Role.DATA));
        layout.coordinatorLanes().forEach(lane -> roles.put(lane, LaneRecord.Role.COORDINATOR));
        Set<LaneId> holdingTopics = new HashSet<>();
        controller.catalog().topics().forEach(topic -> holdingTopics.addAll(topic.lanes()));
        layout.dataLanes().forEach(lane -> begin(lane, holdingTopics.contains(lane)));
        layout.coordinatorLanes().forEach(lane -> begin(lane, !holdingTopics.isEmpty()));
        Map<LaneId, Lane> coordinatorLanes = await(layout.coordinatorLanes());
        Map<LaneId, Lane> dataLanes = await(layout.dataLanes());
        Map<LaneId, Lane> served = new HashMap<>(dataLanes);
        served.putAll(coordinatorLanes);
        BrokerServices services = new BrokerServices(
                parts,
                controller,
                layout.laneOfSlot(),
                new SingleNodeTopology(parts.identity(), served),
                LaneAccess.LOCAL);
        onEach(coordinatorLanes, lane -> services.groups().lead(lane.id(), lane));
        onEach(coordinatorLanes, services.offsetsTopic()::lead);
        controller.start(Map.copyOf(dataLanes), services.groups()::topicDeleted).join();
        for (Lane lane : dataLanes.values()) {
            services.servePartitions(lane);
            services.startSweeps(lane.replica());
        }
        onEach(coordinatorLanes, services.transactions()::lead);
        return CompletableFuture.completedFuture(services);
    }

    /** A lane that has been used must still be there: starting it afresh would hide the loss. */
    private void begin(LaneId lane, boolean hasBeenUsed) {
        opening.put(
                lane,
                Lane.open(
                        lane,
                        parts.directory().directoryOf(lane),
                        hasBeenUsed,
                        parts.storage(),
                        parts.shards().ownerOf(lane)));
    }

    /** Waits for lanes that have begun to open. A damaged one is left out, so that the others can serve. */
    private Map<LaneId, Lane> await(List<LaneId> lanes) {
        Map<LaneId, Lane> online = new HashMap<>();
        for (LaneId lane : lanes) {
            try {
                online.put(lane, requireNonNull(opening.get(lane)).join());
            } catch (CompletionException failure) {
                if (!(failure.getCause() instanceof DamagedFileException damage)) {
                    throw failure;
                }
                parts.storage().damage().countFound(DamageCounts.Subject.REPLICA);
                LOG.error(
                        "{} is offline, and nothing of it has been deleted: {}. Stop the node and run 'weir storage repair'",
                        lane,
                        damage.getMessage());
            }
        }
        return Map.copyOf(online);
    }

    private static void onEach(Map<LaneId, Lane> lanes, Consumer<Lane> step) {
        CompletableFuture.allOf(lanes.values().stream()
                        .map(lane -> CompletableFuture.runAsync(() -> step.accept(lane), lane.loop()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    @Override
    public ClusterFigures figures() {
        int self = parts.identity().nodeId();
        Map<LaneId, Lane> online = new HashMap<>();
        opening.forEach((id, opened) -> {
            if (!opened.isCompletedExceptionally() && opened.join().isOnline()) {
                online.put(id, opened.join());
            }
        });
        var topology = new SingleNodeTopology(parts.identity(), online);
        Map<LaneId, ClusterFigures.LaneFigures> lanes = new HashMap<>();
        roles.forEach((id, role) -> lanes.put(id, new ClusterFigures.LaneFigures(role, 1, topology.lane(id))));
        return new ClusterFigures(
                parts.identity(),
                Map.of(self, true),
                lanes,
                online.keySet().stream()
                        .map(id -> ClusterFigures.ReplicaLag.none(id, self))
                        .toList(),
                0,
                Map.of(),
                0,
                online.values().stream()
                        .filter(lane -> lane.replica().damage() != null)
                        .count(),
                roles.size() - online.size());
    }

    @Override
    public void close() {
        CompletableFuture.allOf(opening.values().stream()
                        .map(opened ->
                                opened.thenCompose(SingleNodeLanes::close).exceptionally(neverOpened -> null))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private static CompletableFuture<Void> close(Lane lane) {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        lane.loop().execute(() -> lane.close(() -> closed.complete(null)));
        return closed;
    }
}
