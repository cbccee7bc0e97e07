package dev.weir.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.placement.LanePlacement;
import dev.weir.cluster.placement.RepairStep;
import dev.weir.cluster.raft.ForcedTerm;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.raft.ReplicaStore;
import dev.weir.cluster.recovery.RecoveryRefusal;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.table.TableChange;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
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
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's replicas. It opens, creates and removes them in the background, as the layout asks. Belongs to the reconcile loop. */
final class LocalReplicas implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalReplicas.class);

    private final int self;
    private final ReplicaStore store;
    private final Executor blocking;
    private final Function<LaneId, Replica.Listener> listeners;
    private final ReconcileLoop loop;
    private final DamageCounts counts;
    private final Map<LaneId, Replica> open = new ConcurrentHashMap<>();

    /** A job leaves it on the loop, so none ends between a look at its lane and what follows from that. */
    private final Map<LaneId, CompletableFuture<?>> busy = new HashMap<>();

    private final Map<LaneId, Throwable> broken = new ConcurrentHashMap<>();
    /** Those that had a directory at the start, and still have. */
    private final Set<LaneId> stored = ConcurrentHashMap.newKeySet();

    private final Set<LaneId> setAside = ConcurrentHashMap.newKeySet();

    /** Those whose damage has been counted, until they are made again. */
    private final Set<LaneId> counted = ConcurrentHashMap.newKeySet();

    LocalReplicas(
            int self,
            ReplicaStore store,
            Executor blocking,
            Function<LaneId, Replica.Listener> listeners,
            ReconcileLoop loop,
            DamageCounts counts) {
        this.counts = counts;
        this.self = self;
        this.store = store;
        this.blocking = blocking;
        this.listeners = listeners;
        this.loop = loop;
    }

    List<Replica> working() {
        return open.values().stream()
                .filter(lane -> !lane.hasFailed())
                .sorted(Comparator.comparingInt(lane -> lane.id().number()))
                .toList();
    }

    /** Why the replica has stopped for good, if it has. Damage is not for good if other nodes hold the lane. */
    Optional<String> failureOf(LaneId lane, boolean othersHoldIt) {
        Throwable failure = broken.get(lane);
        Replica replica = open.get(lane);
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
    Map<LaneId, ReplicaDamage> damage(List<Replica> working) {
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

        Set<LaneId> idle = Stream.of(open.keySet(), broken.keySet(), setAside)
                .flatMap(Set::stream)
                .filter(lane -> !busy.containsKey(lane))
                .collect(Collectors.toSet());
        Map<LaneId, ReplicaDamage> damage = damage();
        for (LaneId lane : idle) {
            ReplicaDamage found = damage.get(lane);
            if (found != null
                    && (isOffline(found) || found.kind() == ReplicaDamage.Kind.UNMATCHED_SEGMENT)
                    && counted.add(lane)) {
                counts.countFound(DamageCounts.Subject.REPLICA);
            }
            Replica replica = open.get(lane);
            ReplicaStatus own = replica == null || replica.hasFailed() ? null : replica.status();
            switch (RepairStep.of(lane, self, own, found, setAside.contains(lane), view)) {
                case REBUILD -> inBackground(lane, () -> rebuild(lane));
                case GO_ON_ALONE -> inBackground(lane, () -> rescue(requireNonNull(replica), 1));
                case DISCARD_DAMAGED_FILES -> inBackground(lane, () -> discardDamagedFiles(lane));
                case WAIT -> {}
            }
        }
    }

    /** The new replica is another member, with a new token, so it has no vote until the leader has filled it. */
    private void rebuild(LaneId lane) throws IOException {
        close(lane);
        Path damagedFiles = store.setAside(lane);
        setAside.add(lane);
        broken.remove(lane);
        counted.remove(lane);
        LOG.warn("{} is being copied afresh. Its damaged files are in {} until then", lane, damagedFiles);
        open(lane, false);
    }

    private void discardDamagedFiles(LaneId lane) throws IOException {
        setAside.remove(lane);
        store.discardSetAside(lane);
        counts.countRepaired(DamageCounts.Subject.REPLICA);
        LOG.info("{} is whole again, and its damaged files are removed", lane);
    }

    /** Opens every lane that has a directory, and the metadata's in any case. None waits for the metadata. */
    void openStored() throws IOException {
        ReplicaStore.Contents found = store.recover();
        stored.add(LaneId.METADATA);
        stored.addAll(found.stored());
        setAside.addAll(found.setAside());
        stored.forEach(lane -> inBackground(lane, () -> open(lane, false)));
    }

    /** Call it only with a layout that is up to date. */
    void followLayout(ClusterView view) {
        for (LaneId id : Stream.concat(open.keySet().stream(), broken.keySet().stream())
                .distinct()
                .toList()) {
            if (view.layout().hasRemoved(id) && !busy.containsKey(id)) {
                open.remove(id);
                broken.remove(id);
                inBackground(id, () -> drop(id));
            }
        }

        for (LaneRecord lane : view.layout().lanes()) {
            LaneId id = lane.id();

            if (busy.containsKey(id) || broken.containsKey(id) || id.equals(LaneId.METADATA)) {
                continue;
            }
            Replica replica = open.get(id);
            boolean wanted = lane.replicaNodeIds().contains(self);
            boolean founds = lane.founding() && lane.replicaNodeIds().get(0) == self;
            if (replica == null) {
                if (wanted) {
                    inBackground(id, () -> open(lane, founds));
                }
            } else if (founds
                    && LanePlacement.isBeingRescued(lane)
                    && !replica.status().isEmpty()) {
                if (!isAlone(replica) || replica.status().term() < lane.firstTerm()) {
                    inBackground(id, () -> rescue(replica, lane.firstTerm()));
                }
            } else if (wanted ? isInTheWay(replica.status(), lane, founds, view) : view.hasArrived(lane)) {
                // No later report may offer it to a leader.
                open.remove(id);
                inBackground(id, () -> drop(id));
            }
        }
    }

    /** Whether a copy that the layout wants here must be made again: to found the lane, or as one of an earlier founding. */
    private static boolean isInTheWay(ReplicaStatus copy, LaneRecord lane, boolean founds, ClusterView view) {
        if (copy.isEmpty()) {
            return founds;
        }
        ClusterView.Leader leader = view.leader(lane.id());
        return copy.term() < lane.firstTerm()
                && (lane.founding() || (leader != null && leader.status().term() >= lane.firstTerm()));
    }

    /** A later founder takes a token of its own, so that no member of an earlier founding mistakes it for theirs. */
    private void open(LaneRecord lane, boolean founds) throws IOException {
        if (founds && lane.firstTerm() > 0) {
            rescue(store.open(lane.id(), false, listeners.apply(lane.id())), lane.firstTerm());
        } else {
            open(lane.id(), founds);
        }
    }

    private void open(LaneId id, boolean founds) throws IOException {
        open.put(id, store.open(id, founds, listeners.apply(id)));
    }

    private void close(LaneId id) {
        open.remove(id);
        store.close(id);
    }

    private static boolean isAlone(Replica replica) {
        return replica.status().members().equals(RaftVoters.only(replica.member()));
    }

    private void rescue(Replica replica, int firstTerm) throws IOException {
        rescue(replica.id(), new ForcedTerm(firstTerm, List.of()));
    }

    private void rescue(LaneId id, ForcedTerm term) throws IOException {
        close(id);
        open.put(id, store.openAlone(id, term, listeners.apply(id)));
    }

    /** The lanes that may have files here and do not run, also those that are being opened again or removed. */
    Map<LaneId, ReplicaDamage> stopped(List<Replica> working) {
        Map<LaneId, ReplicaDamage> stopped = damage(working);
        stopped.values().removeIf(ReplicaDamage::runs);
        busy.keySet().forEach(lane -> stopped.put(lane, ReplicaDamage.OPENING));
        return stopped;
    }

    /** As {@link Survivor#force} says. */
    CompletableFuture<Boolean> force(
            LaneId lane, int term, boolean beginsEmpty, @Nullable Function<TableCopy, List<TableChange>> changes) {
        CompletableFuture<?> job = busy.get(lane);
        if (job != null) {
            return job.thenComposeAsync(ended -> force(lane, term, beginsEmpty, changes), loop::runThenReconcile);
        }
        Replica replica = open.get(lane);
        if (broken.containsKey(lane) || (replica != null && replica.hasFailed())) {
            throw RecoveryRefusal.of("its copy of " + lane + " has stopped");
        }
        if (replica != null && replica.status().term() >= term) {
            return CompletableFuture.completedFuture(true);
        }
        if (beginsEmpty != (replica == null || replica.status().isEmpty())) {
            throw RecoveryRefusal.of("its copy of " + lane + " has changed");
        }
        inBackground(lane, () -> {
            Replica copy = replica != null ? replica : store.open(lane, false, listeners.apply(lane));
            // A data lane's journal may be long, and is not read for this.
            rescue(lane, new ForcedTerm(term, changes == null ? List.of() : changes.apply(copy.tableAtJournalEnd())));
            LOG.warn("{} goes on from this node's copy alone, in term {}", lane, term);
        });
        return requireNonNull(busy.get(lane)).thenApply(ended -> {
            Throwable failure = broken.get(lane);
            if (failure != null) {
                throw RecoveryRefusal.of(lane + " cannot be opened: " + failure.getMessage());
            }
            return true;
        });
    }

    private void drop(LaneId id) throws IOException {
        store.close(id);
        store.remove(id);
        stored.remove(id);
        LOG.info("{} is no longer to be on this node, and its files here are removed", id);
    }

    private void inBackground(LaneId lane, BackgroundExecutor.Job job) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        busy.put(lane, done);
        blocking.execute(() -> {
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
                done.complete(true);
                loop.runThenReconcile(() -> busy.remove(lane));
            }
        });
    }

    /** Call it once the loop has stopped. */
    @Override
    public void close() {
        busy.values().forEach(CompletableFuture::join);
        open.keySet().stream()
                .map(lane -> CompletableFuture.runAsync(() -> store.close(lane), blocking))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
