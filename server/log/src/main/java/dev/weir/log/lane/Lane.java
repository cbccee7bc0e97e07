package dev.weir.log.lane;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNullElse;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.TopicId;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.journal.LocalJournal;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.PartitionWeight;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.share.ShareStep;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.log.time.ClockHistory;
import dev.weir.log.time.LaneTime;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A lane's partitions and table for as long as this node leads it, which is one term. Call it on its loop; callbacks
 * run there too.
 */
public final class Lane implements TopicHost, StateTable {
    private final LaneReplica replica;
    private final LaneState state;
    private final AppendQueue appends;
    private final int leaderEpoch;
    private final BooleanSupplier lease;
    private final boolean followed;
    private volatile @Nullable ProposalOutcome refusal;
    private volatile boolean peersAreUpgraded;
    private @Nullable PartitionMover mover;

    Lane(LaneReplica replica, int term, BooleanSupplier lease, boolean followed) {
        this.followed = followed;
        this.lease = lease;
        this.replica = replica;
        state = replica.state;
        appends = new AppendQueue(
                state,
                replica.admission,
                replica.proposer,
                replica.stored.segments,
                replica.maintenance,
                replica.memory);
        leaderEpoch = term;
    }

    /**
     * Recovers a lane of one node, or creates it unless it must exist, and starts a new term. Callable from any thread.
     * The future completes on the loop, and fails with the cause if a file is damaged.
     */
    public static CompletableFuture<Lane> open(
            LaneId id, Path directory, boolean mustExist, LaneStorage storage, Loop loop) {
        CompletableFuture<Lane> opened = new CompletableFuture<>();
        BackgroundExecutor background = new BackgroundExecutor(storage.threads(), loop);
        background.call(
                () -> StoredLane.ofOneNode(id, new LaneFiles(directory), mustExist, storage, loop),
                replayed -> start(replayed, background, opened),
                opened::completeExceptionally);
        return opened;
    }

    private static void start(
            StoredLane.Replayed replayed, BackgroundExecutor background, CompletableFuture<Lane> opened) {
        LaneStorage storage = replayed.lane().storage;
        LaneReplica replica = new LaneReplica(
                replayed.lane(),
                listener -> new LocalJournal(
                        storage.disk(),
                        background,
                        replayed.journal(),
                        storage.limits().journal(),
                        listener));
        Lane lane = replica.lead(replayed.journal().nextTerm(), () -> true);
        lane.notePeersUpgraded(true);
        lane.propose(new LaneCommand.SetMembers(RaftVoters.only(RaftVoter.founder(storage.nodeId()))), outcome -> {
            if (outcome == ProposalOutcome.APPLIED) {
                opened.complete(lane);
            } else {
                opened.completeExceptionally(new IOException(lane.id() + " cannot write its journal"));
            }
        });
    }

    public LaneId id() {
        return replica.stored.id;
    }

    /** Whether this node only follows it, and serves nothing but fetches. */
    public boolean isFollowed() {
        return followed;
    }

    public LaneReplica replica() {
        return replica;
    }

    @Override
    public Loop loop() {
        return replica.loop();
    }

    @Override
    public LaneTime time() {
        return state.timeAt(loop().nowMillis());
    }

    /** It is the same object for as long as stored times keep their meaning. */
    public ClockHistory clockHistory() {
        return state.clockHistory();
    }

    @Override
    public int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public boolean isOnline() {
        return refusal == null;
    }

    @Override
    public boolean mayAnswer() {
        return refusal == null && lease.getAsBoolean();
    }

    /** Whether it is this node's storage that has stopped, and not its leadership. Callable from any thread. */
    public boolean hasFailed() {
        return refusal == ProposalOutcome.OFFLINE;
    }

    /** Null for one that is between two lanes. For reading only: every change goes through the journal. */
    public @Nullable PartitionLog partition(PartitionId partition) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        PartitionLog found = state.partition(partition);
        return found != null && found.isServed() ? found : null;
    }

    /** Whether a partition that it lacks may be in another lane by now, or have yet to be created in this one. */
    public boolean isReplicated() {
        return replica.stored.segments.keepsFilesUntilCheckpoint();
    }

    /** Takes up the moves of partitions into and out of this lane, for the rest of the term. */
    public void movePartitionsWith(MovePeers peers) {
        mover = new PartitionMover(this, appends, peers);
        mover.check();
    }

    /** Null until moves have been taken up. */
    public @Nullable PartitionMover mover() {
        return mover;
    }

    public Map<PartitionId, PartitionWeight> loads() {
        LaneTime time = time();
        return state.partitions()
                .filter(PartitionLog::isServed)
                .collect(Collectors.toMap(PartitionLog::id, partition -> PartitionWeight.of(partition, time)));
    }

    /** Reports whether it has no partition, and has left nothing in the object store. */
    public void checkVacant(Consumer<Boolean> done) {
        SegmentArchive archive = replica.stored.storage.archive();
        boolean isEmpty = state.partitions().findAny().isEmpty();
        if (archive == null || !isEmpty) {
            done.accept(isEmpty);
        } else {
            new BackgroundExecutor(archive.maintenanceThreads(), loop())
                    .call(
                            () -> archive.list(id()).isEmpty()
                                    && archive.listDescriptions(id()).isEmpty(),
                            done,
                            storeIsDown -> done.accept(false));
        }
    }

    /** A command that is applied behind a freeze does nothing, and its caller must go to the partition's next lane. */
    private Consumer<ProposalOutcome> unlessFrozen(List<PartitionLog> partitions, Consumer<ProposalOutcome> done) {
        return outcome -> done.accept(
                outcome == ProposalOutcome.APPLIED
                                && isReplicated()
                                && !partitions.stream()
                                        .allMatch(partition -> partition.equals(partition(partition.id())))
                        ? ProposalOutcome.NOT_LEADER
                        : outcome);
    }

    /** For a batch that is in no transaction. A refusal may be reported before this returns. */
    public void append(AppendRequest request, Consumer<AppendResult> done) {
        append(request, TransactionNumber.NONE, done);
    }

    /** The coordinator must have stored that the partition is in the transaction, or no marker would follow. */
    public void append(AppendRequest request, TransactionNumber transaction, Consumer<AppendResult> done) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        appends.add(request, transaction, done);
        if (replica.memory.takeEvictionRequest(loop())) {
            expireProducers(PartitionLog.PRODUCER_RETRY_MILLIS);
        }
    }

    /** While too many other replicas are full, appends are refused as on a full disk. Returns whether that is news. For any one thread. */
    public boolean noteReplicasFull(boolean full) {
        return appends.noteReplicasFull(full);
    }

    @Override
    public boolean peersAreUpgraded() {
        return peersAreUpgraded;
    }

    /** Callable from any thread. */
    public void notePeersUpgraded(boolean upgraded) {
        peersAreUpgraded = upgraded;
    }

    void admitWaiting() {
        appends.admitWaiting();
    }

    /**
     * Durably writes the marker to each of the partitions that has not had it yet. One that holds readers back is
     * accepted on a full disk.
     */
    public void endTransaction(TransactionMarker marker, List<PartitionId> partitions, Consumer<ProposalOutcome> done) {
        List<PartitionLog> lacking = partitions.stream()
                .map(this::partition)
                .filter(partition -> partition != null && partition.lacks(marker))
                .toList();
        LaneCommand command = new LaneCommand.EndTransaction(
                marker, lacking.stream().map(PartitionLog::id).toList());
        if (lacking.isEmpty()) {
            // A marker comes again for as long as any other lane refuses it.
            loop().execute(() -> done.accept(ProposalOutcome.APPLIED));
        } else if (lacking.stream()
                .anyMatch(partition -> partition.isHeldBackBy(marker.producer().id()))) {
            propose(command, unlessFrozen(lacking, done));
        } else {
            proposeIfRoom(command, unlessFrozen(lacking, done));
        }
    }

    /** Durably hides the records below an offset, which must not pass the partition's end. Accepted on a full disk. */
    public void advanceStart(PartitionLog partition, long offset, Consumer<ProposalOutcome> done) {
        invariant(offset <= partition.endOffset(), "the start offset would pass the end");
        propose(new LaneCommand.AdvanceStart(partition.id(), offset), unlessFrozen(List.of(partition), done));
    }

    /** Durably changes a share group's state in the partition. A removal is accepted on a full disk. */
    public void share(PartitionLog partition, String groupId, ShareStep step, Consumer<ProposalOutcome> done) {
        LaneCommand command = new LaneCommand.Share(partition.id(), groupId, step);
        Consumer<ProposalOutcome> finish = unlessFrozen(List.of(partition), done);
        if (step instanceof ShareStep.Remove) {
            propose(command, finish);
            return;
        }
        Runnable unreserve =
                partition.shares().of(groupId) == null ? replica.memory.reserveForShareGroup(groupId) : () -> {};
        if (unreserve == null) {
            loop().execute(() -> done.accept(ProposalOutcome.MEMORY_FULL));
        } else {
            proposeIfRoom(command, outcome -> {
                unreserve.run();
                finish.accept(outcome);
            });
        }
    }

    /** Proposes whatever the retention limits and the producers' idle time now allow to go. */
    public void expire(Function<TopicId, RetentionPolicy> retentionOf, long producerIdleMillis) {
        if (!isOnline() || replica.admission.isJournalStalled()) {
            return;
        }
        LaneTime time = time();
        state.partitions()
                .filter(partition ->
                        partition.isServed() && !partition.segments().isEmpty())
                .forEach(partition -> {
                    long start = retentionOf.apply(partition.id().topic()).startOffsetOf(partition, time);
                    if (start > partition.startOffset()) {
                        advanceStart(partition, start, outcome -> {});
                    }
                });
        expireProducers(replica.memory.producerIdleMillis(producerIdleMillis));
    }

    private void expireProducers(long idleMillis) {
        long idleSince = time().cutoffFor(idleMillis);
        if (state.partitions().anyMatch(partition -> partition.hasProducersIdleSince(idleSince))) {
            propose(new LaneCommand.ExpireProducers(idleSince), outcome -> {});
        }
    }

    @Override
    public long topicsVersion() {
        return state.topicsVersion();
    }

    @Override
    public void updateTopics(List<TopicUpdate> updates, Consumer<ProposalOutcome> done) {
        propose(new LaneCommand.UpdateTopics(updates), outcome -> {
            if (mover != null) {
                loop().execute(mover::check);
            }
            done.accept(outcome);
        });
    }

    @Override
    public void forEach(BiConsumer<byte[], byte[]> visitor) {
        state.forEachTableEntry(visitor);
    }

    @Override
    public void write(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        Runnable unreserve = replica.memory.reserveFor(changes);
        if (unreserve == null) {
            loop().execute(() -> done.accept(requireNonNullElse(refusal, ProposalOutcome.MEMORY_FULL)));
        } else {
            proposeIfRoom(new LaneCommand.WriteTable(changes), outcome -> {
                unreserve.run();
                done.accept(outcome);
            });
        }
    }

    @Override
    public StateBudget budget() {
        return replica.stored.storage.budget();
    }

    private void proposeIfRoom(LaneCommand command, Consumer<ProposalOutcome> done) {
        if (isOnline() && !replica.admission.admitSmallWrite(command.bodyBytes())) {
            replica.maintenance.refusedForSpace();
            loop().execute(() -> done.accept(ProposalOutcome.DISK_FULL));
        } else {
            propose(command, done);
        }
    }

    @Override
    public void writeToFreeSpace(List<TableChange> changes, Consumer<ProposalOutcome> done) {
        propose(new LaneCommand.WriteTable(changes), done);
    }

    void propose(LaneCommand command, Consumer<ProposalOutcome> done) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        invariant(!followed, "a follower proposed a command");
        ProposalOutcome refused = refusal;
        if (refused == null) {
            replica.proposer.propose(command, true, (outcome, result) -> done.accept(outcome));
        } else {
            loop().execute(() -> done.accept(refused));
        }
    }

    /** Refuses all further work, and wakes whoever waits. What is in the journal already may yet commit. */
    public void resign() {
        end(ProposalOutcome.NOT_LEADER);
    }

    void end(ProposalOutcome reason) {
        if (refusal == null) {
            refusal = reason;
            appends.stop(
                    reason == ProposalOutcome.OFFLINE ? AppendResult.Status.OFFLINE : AppendResult.Status.NOT_LEADER);
            state.partitions().forEach(partition -> partition.monitor().changed());
        }
    }

    /**
     * For a lane of one node: syncs the journal and stops. There is no last checkpoint: the next start recovers, as it
     * does after a crash.
     */
    public void close(Runnable done) {
        replica.closeWithLocalJournal(done);
    }
}
