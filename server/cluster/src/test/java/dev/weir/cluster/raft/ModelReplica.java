package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.Task;
import com.alipay.sofa.jraft.error.RaftError;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.EntryInspector;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.lane.StoredLane;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.TableCopy;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** What {@link RaftLane} is to JRaft, this is to {@link ModelRaft}. The lane, its journal and its leadership are the real ones. */
public final class ModelReplica implements Replica {
    public final ModelFiles files;
    final ModelRaft raft;
    private final LaneId id;
    private final ModelStore store;
    private final Loop loop;
    private final RaftJournal journal;
    private final LaneLeadership leadership;
    private final LaneReplica replica;
    private final IdentityHashMap<ModelFiles.Entry, Closure> proposals = new IdentityHashMap<>();

    /** Call it on the loop. */
    ModelReplica(LaneId id, ModelFiles files, StoredLane empty, ModelStore store, Replica.Listener listener) {
        this.id = id;
        this.files = files;
        this.store = store;
        loop = store.loop;
        Events events = new Events();
        raft = new ModelRaft(files, loop, store.process.random(), store.electionTimeout, events);
        journal = new RaftJournal(loop, events);
        leadership = new LaneLeadership(
                store.process.blocking(), loop, CompletableFuture.completedFuture(raft), raft.lease, journal, listener);
        replica = new LaneReplica(empty, journal);
        files.entriesAfter(0, files.checkpointIndex).forEach(entry -> replica.apply(entry.toJournal()));
        listener.opened(replica);
        raft.start();
    }

    public LaneReplica laneReplica() {
        return replica;
    }

    /** Null unless it serves the lane. */
    public @Nullable Lane served() {
        return leadership.onlineLane();
    }

    void close() {
        raft.stop();
        leadership.end();
        replica.close(() -> {});
    }

    @Override
    public LaneId id() {
        return id;
    }

    @Override
    public RaftVoter member() {
        return files.member;
    }

    @Override
    public ReplicaStatus status() {
        Lane led = served();
        RaftVoters members = led == null ? raft.members() : leadership.withChangeUnderWay(raft::settledMembers);
        List<Integer> inSync = members.voters().stream()
                .filter(voter ->
                        led != null && (voter.equals(member()) || raft.progress.isInSync(voter, raft.lease.now())))
                .map(RaftVoter::node)
                .toList();
        return new ReplicaStatus(
                id,
                member().token(),
                led == null ? files.term : led.leaderEpoch(),
                led != null,
                members,
                inSync,
                true,
                true,
                0,
                0);
    }

    @Override
    public @Nullable LaneLeadership leadership() {
        return served() == null ? null : leadership;
    }

    @Override
    public JournalEnd journalEnd() {
        return new JournalEnd(files.last().term(), files.last().index(), 0);
    }

    @Override
    public TableCopy tableAtJournalEnd() throws IOException {
        TableCopy table = new TableCopy();
        for (ModelFiles.Entry entry : files.entriesAfter(0, files.last().index())) {
            EntryInspector.tableChangesIn(entry.payload()).forEach(table::apply);
        }
        return table;
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    @Override
    public @Nullable ReplicaDamage damage() {
        return null;
    }

    @Override
    public void stepDownWithoutDisk(IntPredicate isAble) {
        throw new AssertionError("no simulated disk hangs");
    }

    /** What Raft decides reaches the lane later, and in order. */
    private final class Events implements ModelRaft.Events, RaftJournal.Group {
        @Override
        public void send(
                RaftVoter to, PeerCall kind, ModelRaft.Request request, Consumer<ModelRaft.@Nullable Answer> then) {
            store.send(id, to, kind, request, then);
        }

        @Override
        public void committed(ModelFiles.Entry entry) {
            store.committed(id, entry);
            loop.execute(() -> {
                if (journal.awaits(proposals.remove(entry))) {
                    journal.committed(entry.toJournal());
                } else {
                    replica.apply(entry.toJournal());
                }
                replica.progressed();
                if (store.process.random().nextInt(20) == 0) {
                    files.checkpointIndex = entry.index();
                }
            });
        }

        @Override
        public void elected(int term) {
            loop.execute(() -> leadership.begin(replica, term));
        }

        @Override
        public void deposed() {
            loop.execute(leadership::end);
        }

        @Override
        public void submit(Task task) {
            ModelFiles.Entry entry = raft.propose(task);
            if (entry == null) {
                task.getDone().run(new Status(RaftError.EPERM, "it does not lead"));
            } else {
                proposals.put(entry, task.getDone());
            }
        }

        @Override
        public void refused(int term) {
            leadership.giveUp(term);
        }

        @Override
        public void tick(boolean shrink) {
            raft.progress.tick(files.last().index());
        }

        @Override
        public void replicaFailed() {
            throw new AssertionError(id + " has failed", replica.failure());
        }
    }

    @Override
    public boolean hasCaughtUp() {
        return status().isSettled();
    }

    @Override
    public List<ClusterFigures.ReplicaLag> lags() {
        return List.of();
    }
}
