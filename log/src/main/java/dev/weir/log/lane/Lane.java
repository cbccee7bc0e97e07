package dev.weir.log.lane;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.LaneId;
import dev.weir.log.Outcome;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.LocalJournal;
import dev.weir.log.loop.Background;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.Partition;
import dev.weir.log.partition.Retention;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.Marker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One journal and the partitions and table that it feeds. Call it on its loop; callbacks run there too. */
public final class Lane implements TopicHost, StateTable {
    private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

    private final LaneId id;
    private final Storage storage;
    private final Loop loop;
    private final LaneState state;
    private final SegmentStore segments;
    private final Journal journal;
    private final Checkpointer checkpointer;
    private final Admission admission;
    private final Upkeep upkeep;
    private final Proposer proposer;
    private final AppendQueue appends;
    private final Compactor compactor;
    private final int leaderEpoch;
    private volatile boolean online = true;

    private Lane(LaneId id, Storage storage, Background background, RecoveredLane recovered) {
        this.id = id;
        this.storage = storage;
        loop = background.loop();
        state = recovered.state();
        segments = recovered.segments();
        Events events = new Events();
        LaneLimits limits = storage.limits();
        journal = new LocalJournal(storage.disk(), background, recovered.journal(), limits.journal(), events);
        journal.release(recovered.checkpoints().index());
        checkpointer = new Checkpointer(recovered, background, limits.checkpointBytes(), events);
        admission = new Admission(journal, segments, checkpointer, storage);
        upkeep = new Upkeep(loop, storage, journal, segments, checkpointer);
        proposer = new Proposer(loop, journal, state, events);
        appends = new AppendQueue(state, admission, proposer, segments, upkeep);
        compactor = new Compactor(state, segments, background, proposer, this::fail);
        leaderEpoch = journal.term();
        segments.listen(events);
    }

    /**
     * Recovers the lane in the directory, or creates it unless it must exist, and starts a new term. Callable from any thread. The future
     * completes on the loop, and fails with the cause if a file is damaged.
     */
    public static CompletableFuture<Lane> open(
            LaneId id, Path directory, boolean mustExist, Storage storage, Loop loop) {
        CompletableFuture<Lane> opened = new CompletableFuture<>();
        Background background = new Background(storage.threads(), loop);
        background.call(
                () -> RecoveredLane.from(directory, mustExist, storage, background),
                recovered -> new Lane(id, storage, background, recovered).start(opened),
                opened::completeExceptionally);
        return opened;
    }

    private void start(CompletableFuture<Lane> opened) {
        upkeep.start();
        propose(new Command.StartTerm(List.of(storage.nodeId())), outcome -> {
            if (outcome == Outcome.APPLIED) {
                opened.complete(this);
            } else {
                opened.completeExceptionally(new IOException(id + " cannot write its journal"));
            }
        });
    }

    public LaneId id() {
        return id;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public boolean isOnline() {
        return online;
    }

    /** For reading only: every change goes through the journal. */
    public @Nullable Partition partition(PartitionId partition) {
        invariant(loop.isCurrent(), "a lane was used outside its loop");
        return state.partition(partition);
    }

    /** For a batch that is in no transaction. A refusal may be reported before this returns. */
    public void append(AppendRequest request, Consumer<AppendResult> done) {
        append(request, TransactionNumber.NONE, done);
    }

    /** The coordinator must have stored that the partition is in the transaction, or no marker would follow. */
    public void append(AppendRequest request, TransactionNumber transaction, Consumer<AppendResult> done) {
        invariant(loop.isCurrent(), "a lane was used outside its loop");
        appends.add(request, transaction, done);
    }

    /**
     * Durably writes the marker to each of the partitions that has not had it yet. One that holds readers back is
     * accepted on a full disk.
     */
    public void endTransaction(Marker marker, List<PartitionId> partitions, Consumer<Outcome> done) {
        List<Partition> lacking = partitions.stream()
                .map(this::partition)
                .filter(partition -> partition != null && partition.lacks(marker))
                .toList();
        Command command = new Command.EndTransaction(
                marker, lacking.stream().map(Partition::id).toList());
        if (lacking.isEmpty()) {
            // A marker comes again for as long as any other lane refuses it.
            loop.execute(() -> done.accept(Outcome.APPLIED));
        } else if (lacking.stream()
                .anyMatch(partition -> partition.isHeldBackBy(marker.producer().id()))) {
            propose(command, done);
        } else {
            proposeIfRoom(command, done);
        }
    }

    /** Durably hides the records below an offset, which must not pass the partition's end. Accepted on a full disk. */
    public void advanceStart(Partition partition, long offset, Consumer<Outcome> done) {
        invariant(offset <= partition.endOffset(), "the start offset would pass the end");
        propose(new Command.AdvanceStart(partition.id(), offset), done);
    }

    /** Proposes whatever the retention limits and the producers' idle time now allow to go. */
    public void expire(Function<TopicId, Retention> retentionOf, long producerIdleMillis) {
        if (!online || journal.isStalled()) {
            return;
        }
        long nowMillis = loop.nowMillis();
        state.partitions().filter(partition -> !partition.segments().isEmpty()).forEach(partition -> {
            long start = retentionOf.apply(partition.id().topic()).startOffsetOf(partition, nowMillis);
            if (start > partition.startOffset()) {
                advanceStart(partition, start, outcome -> {});
            }
        });
        long idleSince = nowMillis - producerIdleMillis;
        if (state.partitions().anyMatch(partition -> partition.hasProducersIdleSince(idleSince))) {
            propose(new Command.ExpireProducers(idleSince), outcome -> {});
        }
    }

    /**
     * Starts whatever compaction is due, in the topics that have a policy. It goes on in the background until none is,
     * with at most this many bytes for keys.
     */
    public void compact(Function<TopicId, Optional<CompactionPolicy>> policyOf, int maxKeyBytes) {
        invariant(loop.isCurrent(), "a lane was used outside its loop");
        if (online && !journal.isStalled()) {
            compactor.sweep(policyOf, maxKeyBytes);
        }
    }

    @Override
    public long topicsVersion() {
        return state.topicsVersion();
    }

    @Override
    public void updateTopics(List<TopicUpdate> updates, Consumer<Outcome> done) {
        propose(new Command.UpdateTopics(updates), done);
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> visitor) {
        state.forEachTableEntry(visitor);
    }

    @Override
    public void write(List<TableChange> changes, Consumer<Outcome> done) {
        proposeIfRoom(new Command.WriteTable(changes), done);
    }

    private void proposeIfRoom(Command command, Consumer<Outcome> done) {
        if (online && !admission.admitSmallWrite(command.bodyBytes())) {
            upkeep.refusedForSpace();
            loop.execute(() -> done.accept(Outcome.DISK_FULL));
        } else {
            propose(command, done);
        }
    }

    @Override
    public void writeToFreeSpace(List<TableChange> changes, Consumer<Outcome> done) {
        propose(new Command.WriteTable(changes), done);
    }

    private void propose(Command command, Consumer<Outcome> done) {
        invariant(loop.isCurrent(), "a lane was used outside its loop");
        if (online) {
            proposer.propose(command, true, (outcome, result) -> done.accept(outcome));
        } else {
            loop.execute(() -> done.accept(Outcome.OFFLINE));
        }
    }

    /** Syncs the journal and stops. There is no last checkpoint: the next start recovers, as it does after a crash. */
    public void close(Runnable done) {
        goOffline();
        journal.close(done);
    }

    private void fail(Throwable cause) {
        if (online) {
            LOG.error("{} has stopped, and its partitions are offline until a restart", id, cause);
        }
        goOffline();
        journal.abort();
    }

    private void goOffline() {
        online = false;
        checkpointer.stop();
        upkeep.stop();
        appends.stop();
        compactor.stop();
        state.partitions().forEach(partition -> partition.monitor().changed());
    }

    private final class Events
            implements Journal.Listener, SegmentStore.Listener, Checkpointer.Listener, Proposer.Listener {
        @Override
        public void applied(JournalEntry entry) {
            checkpointer.applied(entry);
        }

        @Override
        public void refusedForSpace() {
            upkeep.refusedForSpace();
        }

        @Override
        public void progressed() {
            if (online) {
                segments.flushIfDue();
                checkpointer.startIfDue();
                appends.admitWaiting();
            }
        }

        @Override
        public void checkpointed(JournalIndex index) {
            journal.release(index);
            progressed();
        }

        @Override
        public void failed(Throwable cause) {
            fail(cause);
        }
    }
}
