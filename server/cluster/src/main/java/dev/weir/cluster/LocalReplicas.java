package dev.weir.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.host.NodeParts;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.placement.LanePlacement;
import dev.weir.cluster.placement.RepairStep;
import dev.weir.cluster.raft.RaftHost;
import dev.weir.cluster.raft.RaftLane;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaDirectories;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's replicas. It opens, creates and removes them in the background, as the layout asks. One thread starts all such jobs. */
final class LocalReplicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalReplicas.class);

    private final NodeParts parts;
    private final RaftHost host;
    private final Function<LaneId, RaftLane.Listener> listeners;
    private final Runnable onNews;
    private final Map<LaneId, RaftLane> open = new ConcurrentHashMap<>();
    private final Map<LaneId, CompletableFuture<?>> busy = new ConcurrentHashMap<>();
    private final Map<LaneId, Throwable> broken = new ConcurrentHashMap<>();
    /** Those that had a directory at the start, and still have. */
    private final Set<LaneId> stored = ConcurrentHashMap.newKeySet();

    private final Set<LaneId> setAside = ConcurrentHashMap.newKeySet();

    LocalReplicas(NodeParts parts, RaftHost host, Function<LaneId, RaftLane.Listener> listeners, Runnable onNews) {
        this.parts = parts;
        this.host = host;
        this.listeners = listeners;
        this.onNews = onNews;
    }

    @Nullable
    RaftLane get(LaneId lane) {
        return open.get(lane);
    }

    List<RaftLane> working() {
        return open.values().stream()
                .filter(lane -> !lane.hasFailed())
                .sorted(Comparator.comparingInt(lane -> lane.id().number()))
                .toList();
    }

    /** Why the replica has stopped for good, if it has. Damage is not for good if other nodes hold the lane. */
    Optional<String> failureOf(LaneId lane, boolean othersHoldIt) {
        Throwable failure = broken.get(lane);
        RaftLane replica = open.get(lane);
        if (replica != null && replica.hasFailed() && !busy.containsKey(lane)) {
            return othersHoldIt && isOffline(replica.damage()) ? Optional.empty() : Optional.of(lane + " has stopped");
        }
        return failure == null || (othersHoldIt && isOffline(ReplicaDamage.behind(failure)))
                ? Optional.empty()
                : Optional.of(String.valueOf(failure.getMessage()));
    }

    private static boolean isOffline(@Nullable ReplicaDamage damage) {
        return damage != null && damage.kind() == ReplicaDamage.Kind.OFFLINE;
    }

    /** With the lanes that have files here and do not run, so that nobody takes their silence for having nothing. */
    Map<LaneId, ReplicaDamage> damage(List<RaftLane> working) {
        Map<LaneId, ReplicaDamage> damage = new HashMap<>();
        stored.forEach(lane -> damage.put(lane, ReplicaDamage.OPENING));
        working.forEach(replica -> damage.remove(replica.id()));
        damage.putAll(damage());
        return damage;
    }

    private Map<LaneId, ReplicaDamage> damage() {
        Map<LaneId, ReplicaDamage> damage = new HashMap<>();
        open.forEach((lane, replica) -> damage.compute(lane, (unused, none) -> replica.damage()));
        broken.forEach((lane, failure) -> damage.compute(lane, (unused, none) -> ReplicaDamage.behind(failure)));
        return damage;
    }

    /** Takes each damaged lane one step towards health. It needs no layout, since the metadata's lane may be among them. */
    void repair(ClusterView view) {
        int self = parts.identity().nodeId();
        Set<LaneId> idle = Stream.of(open.keySet(), broken.keySet(), setAside)
                .flatMap(Set::stream)
                .filter(lane -> !busy.containsKey(lane))
                .collect(Collectors.toSet());
        Map<LaneId, ReplicaDamage> damage = damage();
        for (LaneId lane : idle) {
            RaftLane replica = open.get(lane);
            ReplicaStatus own = replica == null || replica.hasFailed() ? null : replica.status();
            switch (RepairStep.of(lane, self, own, damage.get(lane), setAside.contains(lane), view)) {
                case REBUILD -> inBackground(lane, () -> rebuild(lane));
                case GO_ON_ALONE -> inBackground(lane, () -> rescue(requireNonNull(replica), 1));
                case DISCARD_DAMAGED_FILES -> inBackground(lane, () -> discardDamagedFiles(lane));
                case WAIT -> {}
            }
        }
    }

    /** The new replica is another member, with a new token, so it has no vote until the leader has filled it. */
    private void rebuild(LaneId lane) throws IOException {
        RaftLane damaged = open.remove(lane);
        if (damaged != null) {
            damaged.close();
        }
        ReplicaDirectories.setAside(filesOf(lane), parts.storage().disk());
        setAside.add(lane);
        broken.remove(lane);
        LOG.warn(
                "{} is being copied afresh. Its damaged files are in {} until then",
                lane,
                filesOf(lane).setAside().directory());
        open(lane, null);
    }

    private void discardDamagedFiles(LaneId lane) throws IOException {
        setAside.remove(lane);
        if (Files.exists(filesOf(lane).setAside().directory())) {
            ReplicaDirectories.remove(filesOf(lane).setAside(), parts.storage().disk());
        }
        LOG.info("{} is whole again, and its damaged files are removed", lane);
    }

    /** Opens every lane that has a directory, and the metadata's in any case. None waits for the metadata. */
    void openStored() throws IOException {
        Path lanes = parts.directory().lanesDirectory();
        parts.storage().disk().createDirectories(lanes);
        stored.add(LaneId.METADATA);
        try (Stream<Path> entries = Files.list(lanes)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(ReplicaDirectories.DROPPED_SUFFIX)) {
                    ReplicaDirectories.deleteTree(entry);
                } else if (name.matches("\\d{1,9}" + Pattern.quote(LaneFiles.SET_ASIDE_SUFFIX))) {
                    setAside.add(new LaneId(Integer.parseInt(name.substring(0, name.indexOf('.')))));
                } else if (name.matches("\\d{1,9}")) {
                    stored.add(new LaneId(Integer.parseInt(name)));
                }
            }
        }
        stored.forEach(lane -> inBackground(lane, () -> open(lane, null)));
    }

    /** Call it only with a layout that is up to date. */
    void follow(ClusterView view) {
        int self = parts.identity().nodeId();
        for (LaneRecord lane : view.layout().lanes()) {
            LaneId id = lane.id();
            // This comes first: a job may end at any moment, and outdate whatever was read while it ran.
            if (busy.containsKey(id) || broken.containsKey(id) || id.equals(LaneId.METADATA)) {
                continue;
            }
            RaftLane replica = open.get(id);
            boolean wanted = lane.replicaNodeIds().contains(self);
            boolean founds = lane.founding() && lane.replicaNodeIds().get(0) == self;
            if (replica == null && wanted) {
                inBackground(id, () -> open(id, founds ? lane : null));
            } else if (replica != null
                    && (founds
                            ? replica.status().members().equals(RaftVoters.NONE)
                            : !wanted && view.isInPlace(lane))) {
                inBackground(id, () -> drop(replica));
            } else if (replica != null && founds && LanePlacement.isBeingRescued(lane) && !isAlone(replica)) {
                inBackground(id, () -> rescue(replica, lane.firstTerm()));
            }
        }
    }

    private void open(LaneId id, @Nullable LaneRecord toFound) throws IOException {
        LaneFiles files = filesOf(id);
        Loop loop = parts.shards().ownerOf(id);
        if (!ReplicaDirectories.isReplica(files)) {
            if (ReplicaDirectories.hasServedAlone(files) || toFound != null) {
                ReplicaDirectories.found(id, files, toFound == null ? 0 : toFound.firstTerm(), parts.storage(), loop);
            } else {
                ReplicaDirectories.createEmpty(files, parts.storage());
            }
        }
        open.put(id, new RaftLane(host, id, files, 0, loop, listeners.apply(id)));
    }

    private static boolean isAlone(RaftLane replica) {
        return replica.status().members().equals(RaftVoters.only(replica.member()));
    }

    private void rescue(RaftLane replica, int firstTerm) throws IOException {
        LaneId id = replica.id();
        open.remove(id);
        replica.close();
        LaneFiles files = filesOf(id);
        open.put(id, new RaftLane(host, id, files, firstTerm, parts.shards().ownerOf(id), listeners.apply(id)));
    }

    private void drop(RaftLane replica) throws IOException {
        open.remove(replica.id());
        replica.close();
        ReplicaDirectories.remove(filesOf(replica.id()), parts.storage().disk());
        stored.remove(replica.id());
        LOG.info("{} has moved to other nodes, and its files here are removed", replica.id());
    }

    private LaneFiles filesOf(LaneId lane) {
        return new LaneFiles(parts.directory().directoryOf(lane));
    }

    private void inBackground(LaneId lane, BackgroundExecutor.Job job) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        busy.put(lane, done);
        host.blocking().execute(() -> {
            try {
                job.run();
            } catch (IOException | RuntimeException failure) {
                Throwable cause = failure instanceof CompletionException
                        ? requireNonNullElse(failure.getCause(), failure)
                        : failure;
                broken.put(lane, cause);
                LOG.error(
                        "{} is offline on this node, and nothing of it has been deleted: {}.{}",
                        lane,
                        cause.getMessage(),
                        !isOffline(ReplicaDamage.behind(cause))
                                ? ""
                                : " It does not vote, and is copied afresh once the other nodes have a leader for it."
                                        + " If this is its only copy, stop the node and run 'weir storage repair'");
            } finally {
                busy.remove(lane);
                done.complete(true);
                onNews.run();
            }
        });
    }

    @Override
    public void close() {
        List.copyOf(busy.values()).forEach(CompletableFuture::join);
        open.values().stream()
                .map(lane -> CompletableFuture.runAsync(lane::close, host.blocking()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
