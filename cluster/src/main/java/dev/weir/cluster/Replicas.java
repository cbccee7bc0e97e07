package dev.weir.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.host.NodeParts;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.placement.Placement;
import dev.weir.cluster.raft.RaftHost;
import dev.weir.cluster.raft.RaftLane;
import dev.weir.cluster.raft.ReplicaDirectories;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.Members;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.loop.Background;
import dev.weir.log.loop.Loop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's replicas. It opens, creates and removes them in the background, as the layout asks. One thread starts all such jobs. */
final class Replicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Replicas.class);
    private static final String DROPPED = ".dropped";

    private final NodeParts parts;
    private final RaftHost host;
    private final Function<LaneId, RaftLane.Listener> listeners;
    private final Runnable onNews;
    private final Map<LaneId, RaftLane> open = new ConcurrentHashMap<>();
    private final Map<LaneId, CompletableFuture<?>> busy = new ConcurrentHashMap<>();
    private final Map<LaneId, String> broken = new ConcurrentHashMap<>();

    Replicas(NodeParts parts, RaftHost host, Function<LaneId, RaftLane.Listener> listeners, Runnable onNews) {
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

    /** Why the replica has stopped for good, if it has. */
    Optional<String> failureOf(LaneId lane) {
        RaftLane replica = open.get(lane);
        return Optional.ofNullable(replica != null && replica.hasFailed() ? lane + " has stopped" : broken.get(lane));
    }

    /** Opens every lane that has a directory, and the metadata's in any case. None waits for the metadata. */
    void openStored() throws IOException {
        Path lanes = parts.directory().lanesDirectory();
        parts.storage().disk().createDirectories(lanes);
        Set<LaneId> stored = new HashSet<>(Set.of(LaneId.METADATA));
        try (Stream<Path> entries = Files.list(lanes)) {
            for (Path entry : entries.toList()) {
                String name = entry.getFileName().toString();
                if (name.endsWith(DROPPED)) {
                    deleteTree(entry);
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
                    && (founds ? replica.status().members().equals(Members.NONE) : !wanted && view.isInPlace(lane))) {
                inBackground(id, () -> drop(replica));
            } else if (replica != null && founds && Placement.isBeingRescued(lane) && !isAlone(replica)) {
                inBackground(id, () -> rescue(replica, lane.firstTerm()));
            }
        }
    }

    private void open(LaneId id, @Nullable LaneRecord toFound) throws IOException {
        LaneFiles files = new LaneFiles(parts.directory().directoryOf(id));
        Loop loop = parts.shards().ownerOf(id);
        if (!ReplicaDirectories.isReplica(files)) {
            if (toFound != null || Files.exists(files.journal())) {
                ReplicaDirectories.found(id, files, toFound == null ? 0 : toFound.firstTerm(), parts.storage(), loop);
            } else {
                ReplicaDirectories.createEmpty(files, parts.storage());
            }
        }
        open.put(id, new RaftLane(host, id, files, 0, loop, listeners.apply(id)));
    }

    private static boolean isAlone(RaftLane replica) {
        return replica.status().members().equals(Members.only(replica.member()));
    }

    private void rescue(RaftLane replica, int firstTerm) throws IOException {
        LaneId id = replica.id();
        open.remove(id);
        replica.close();
        LaneFiles files = new LaneFiles(parts.directory().directoryOf(id));
        open.put(id, new RaftLane(host, id, files, firstTerm, parts.shards().ownerOf(id), listeners.apply(id)));
    }

    private void drop(RaftLane replica) throws IOException {
        open.remove(replica.id());
        replica.close();
        Path directory = parts.directory().directoryOf(replica.id());
        Path dropped = directory.resolveSibling(directory.getFileName() + DROPPED);
        parts.storage().disk().rename(directory, dropped);
        parts.storage().disk().syncDirectory(parts.directory().lanesDirectory());
        deleteTree(dropped);
        LOG.info("{} has moved to other nodes, and its files here are removed", replica.id());
    }

    private static void deleteTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        }
    }

    private void inBackground(LaneId lane, Background.Job job) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        busy.put(lane, done);
        host.blocking().execute(() -> {
            try {
                job.run();
            } catch (IOException | RuntimeException failure) {
                String reason = String.valueOf((failure instanceof CompletionException
                                ? requireNonNullElse(failure.getCause(), failure)
                                : failure)
                        .getMessage());
                broken.put(lane, reason);
                LOG.error(
                        "{} is offline on this node, and nothing of it has been deleted: {}. If other nodes hold it, remove {} and restart to copy it afresh",
                        lane,
                        reason,
                        parts.directory().directoryOf(lane));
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
