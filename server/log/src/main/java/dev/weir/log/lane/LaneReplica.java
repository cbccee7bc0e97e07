package dev.weir.log.lane;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.LocalJournal;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.partition.TierUsage;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentCopy;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's copy of a lane: the state that its journal feeds, and the files that hold it. While the node leads the
 * lane, it serves through a {@link Lane}. Call it on its loop; callbacks run there too.
 */
public final class LaneReplica implements LocalJournal.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(LaneReplica.class);

    private static final int PATIENCE_SECONDS = 10;

    final StoredLane stored;
    final LaneState state;

    final Journal journal;
    final AppendAdmission admission;
    final LaneMaintenance maintenance;
    final CommandProposer proposer;
    final LaneMemory memory;

    /** The same journal on a single node, and null in a cluster. */
    private final @Nullable LocalJournal localJournal;

    private final SegmentStore segments;
    private final CheckpointScheduler checkpointer;
    final LaneCompactor compactor;
    private final SegmentRepairer repairer;
    private final SegmentScrubber scrubber;
    final @Nullable TieringManager tiering;
    private final AtomicInteger snapshots = new AtomicInteger();
    private final List<Segment> unneeded = new ArrayList<>();
    private final NavigableMap<Long, List<Runnable>> awaitingEntries = new TreeMap<>();
    private Runnable whenProgressed = () -> {};
    private @Nullable Lane led;
    private @Nullable Lane followed;
    private volatile boolean online = true;
    private volatile @Nullable Throwable failure;

    /** In a cluster. Whoever owns the journal applies what other nodes have proposed. */
    public LaneReplica(StoredLane stored, Journal replicated) {
        this(stored, unused -> replicated);
    }

    /** On a single node. The journal is made from the listener that it must tell. */
    LaneReplica(StoredLane stored, Function<LocalJournal.Listener, Journal> journals) {
        this.stored = stored;
        state = stored.state;
        segments = stored.segments;

        Events events = new Events();
        journal = journals.apply(this);
        localJournal = journal instanceof LocalJournal local ? local : null;
        releaseJournal(stored.checkpoints.index());
        checkpointer = new CheckpointScheduler(stored, events);
        memory = new LaneMemory(
                stored.id, state, stored.storage.budget(), () -> loop().execute(() -> checkpoint(saved -> {})));
        admission = new AppendAdmission(journal, localJournal, segments, checkpointer, stored.storage);
        maintenance =
                new LaneMaintenance(loop(), stored.storage, journal, localJournal, segments, checkpointer, this::tick);
        repairer = new SegmentRepairer(stored, this::failed);
        scrubber = new SegmentScrubber(stored, () -> checkpointer.rewrite(saved -> {}));
        proposer = new CommandProposer(loop(), journal, state, events);
        compactor = new LaneCompactor(state, segments, stored.background, events);
        SegmentArchive archive = stored.storage.archive();
        tiering = archive == null ? null : new TieringManager(stored, archive, this::evict);
        segments.listen(events);
        maintenance.start();
        scrubber.start();
        repairer.tick();
    }

    /** Callable from any thread. */
    public Loop loop() {
        return stored.background.loop();
    }

    public LaneId id() {
        return stored.id;
    }

    /** What the partition takes on this disk. */
    public long localBytesOf(PartitionId id) {
        PartitionLog partition = state.partition(id);
        return partition == null ? 0 : TierUsage.of(partition).localBytes();
    }

    /** False once it has failed or closed. Callable from any thread. */
    public boolean isOnline() {
        return online;
    }

    /** Null unless it has failed. Callable from any thread. */
    public @Nullable Throwable failure() {
        return failure;
    }

    /** Null while no segment is known to be damaged. Callable from any thread. */
    public @Nullable SegmentDamage damage() {
        return repairer.damage();
    }

    /** The other replicas' files, by a name for the log, from which damaged segments are repaired. */
    public void repairFrom(Supplier<Map<String, SegmentCopy.Source>> others) {
        repairer.copyFrom(others);
    }

    /** For one that takes over the files of another, after a snapshot. */
    public void suspectWhatWasDamagedIn(LaneReplica former) {
        former.repairer.damagedSegments().forEach(segments::suspect);
    }

    /** Part of a segment's file, for a replica that repairs its own. Blocks, and is callable from any thread. */
    public ByteBuffer readSegmentFile(String name, long position, int maxBytes) throws IOException {
        if (position == 0) {
            await(done -> segments.flushThen(() -> done.accept(true)));
        }
        return segments.readFile(name, position, maxBytes);
    }

    /** Waits for work on the loop, though not for ever, since a replica that stops drops its work. */
    private void await(Consumer<Consumer<Boolean>> work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        loop().execute(() -> work.accept(done::complete));
        done.completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    public JournalPosition journalPosition() {
        return state.journalPosition();
    }

    /**
     * Begins to serve. Every entry of earlier terms must have been applied.
     *
     * @param lease tells any thread whether no other node can have committed anything that is not applied here
     */
    public Lane lead(int term, BooleanSupplier lease) {
        invariant(led == null || !led.isOnline(), "a lane is led twice");
        led = new Lane(this, term, lease, false);
        new LaneClock(led, state).start();
        if (!online) {
            led.end(ProposalOutcome.OFFLINE);
        }
        if (tiering != null) {
            tiering.lead(led);
        }
        return led;
    }

    /**
     * The partitions as a follower may serve them to fetches. Nothing may be proposed through it.
     *
     * @param lease tells whether every delete that the leader of this term has acknowledged is applied here
     */
    public Lane follow(int term, BooleanSupplier lease) {
        followed = new Lane(this, term, lease, true);
        if (!online) {
            followed.resign();
        }
        return followed;
    }

    /** Runs the action once the entry has been applied, unless the replica stops first. */
    public void whenApplied(long index, Runnable action) {
        awaitingEntries.computeIfAbsent(index, unused -> new ArrayList<>(1)).add(action);
        releaseAwaiting();
    }

    private void releaseAwaiting() {
        while (!awaitingEntries.isEmpty()
                && awaitingEntries.firstKey() <= state.appliedIndex().value()) {
            requireNonNull(awaitingEntries.pollFirstEntry()).getValue().forEach(Runnable::run);
        }
    }

    /** Applies a committed entry that no caller here waits for. */
    public void apply(JournalEntry entry) {
        if (online) {
            try {
                if (state.apply(entry) != null) {
                    maintenance.appended();
                }
                checkpointer.applied(entry.payload().remaining());
                memory.applied();
            } catch (IOException | RuntimeException | OutOfMemoryError cause) {
                failed(cause);
            }
        }
    }

    /** Whether entries should wait for the files to catch up. */
    public boolean isBehind() {
        return online && (segments.isBehind() || checkpointer.isBehind());
    }

    /** The action runs whenever the files may have caught up, and when the replica fails. */
    public void whenProgressed(Runnable action) {
        whenProgressed = action;
    }

    public void forEachTableEntry(BiConsumer<byte[], byte[]> visitor) {
        state.forEachTableEntry(visitor);
    }

    /** The watcher hears of each write to the table once it is applied, and before its caller does. */
    public void watchTable(Consumer<List<TableChange>> watcher) {
        state.watchTable(watcher);
    }

    /** Reports whether all that has been applied is now in a checkpoint. */
    public void checkpoint(Consumer<Boolean> done) {
        checkpointer.checkpoint(done);
    }

    /** The latest checkpoint, whose files stay until it is closed. Blocks, and is callable from any thread. */
    public LaneSnapshot snapshot() throws IOException {
        try {
            return openSnapshot();
        } catch (DamagedFileException damage) {
            await(checkpointer::rewrite);
            return openSnapshot();
        }
    }

    private LaneSnapshot openSnapshot() throws IOException {
        snapshots.incrementAndGet();
        try {
            return new LaneSnapshot(stored, snapshots::decrementAndGet);
        } catch (IOException | RuntimeException cause) {
            snapshots.decrementAndGet();
            throw cause;
        }
    }

    private void tick() {
        deleteUnneeded();
        repairer.tick();
        scrubber.tick();
    }

    private void releaseJournal(JournalIndex checkpointed) {
        if (localJournal != null) {
            localJournal.release(checkpointed);
        }
    }

    private void deleteUnneeded() {
        if (!unneeded.isEmpty() && snapshots.get() == 0) {
            unneeded.forEach(segments::deleteSoon);
            unneeded.clear();
        }
    }

    /**
     * Starts whatever compaction is due, in the topics that have a policy. It goes on in the background until none is,
     * with at most this many bytes for keys.
     */
    public void compact(Function<TopicId, Optional<CompactionPolicy>> policyOf, int maxKeyBytes) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        if (online && !admission.isJournalStalled()) {
            compactor.sweep(policyOf, maxKeyBytes);
        }
    }

    /** Starts whatever uploads, evictions and deletions of objects are due. Call it about once a second. */
    public void tier(Function<TopicId, Optional<TierPolicy>> policyOf) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        if (online && tiering != null) {
            tiering.sweep(policyOf);
        }
    }

    /** Brings the store's descriptions of the tiered topics up to date, if this node leads. Call it before each {@link #tier}. */
    public void describe(Function<TopicId, Optional<DescribedTopic>> topicOf) {
        invariant(loop().isCurrent(), "a lane was used outside its loop");
        if (online && tiering != null) {
            tiering.describe(topicOf);
        }
    }

    private void evict(PartitionLog partition, Segment segment) {
        if (online && segment.isGathering()) {
            // The next sweep finds it written.
            segments.flushThen(() -> {});
        } else if (online) {
            partition.evict(segment);
            state.changed(partition);
            checkpointer.applied(Segment.ENCODED_BYTES);
        }
    }

    @Override
    public void progressed() {
        if (online) {
            segments.flushIfDue();
            checkpointer.startIfDue();
            if (led != null) {
                led.admitWaiting();
            }
            releaseAwaiting();
            whenProgressed.run();
        }
    }

    @Override
    public void failed(Throwable cause) {
        if (online) {
            failure = cause;
            LOG.error("{} has stopped on this node", stored.id, cause);
            goOffline();
            journal.abort();
            whenProgressed.run();
        }
    }

    /** Stops, and reports once nothing touches the segments and checkpoints any more. It leaves the journal open. */
    public void close(Runnable done) {
        goOffline();
        memory.close();
        stored.fileWork.stopThen(() -> loop().execute(done));
    }

    void closeWithLocalJournal(Runnable done) {
        LocalJournal local = requireNonNull(localJournal);
        close(() -> local.close(done));
    }

    /** For a closed replica whose directory is about to be replaced or removed. Blocks. */
    public void closeFiles() {
        segments.closeFilesOf(state.segments());
        segments.closeFilesOf(segments.takeDoomed());
        segments.closeFilesOf(unneeded);
    }

    private void goOffline() {
        online = false;
        checkpointer.stop();
        maintenance.stop();
        scrubber.stop();
        compactor.stop();
        if (followed != null) {
            followed.resign();
        }
        if (led != null) {
            led.end(ProposalOutcome.OFFLINE);
        }
    }

    private final class Events
            implements SegmentStore.Listener,
                    CheckpointScheduler.Listener,
                    CommandProposer.Listener,
                    LaneCompactor.Results {
        @Override
        public void applied(JournalEntry entry) {
            checkpointer.applied(entry.payload().remaining());
            memory.applied();
        }

        @Override
        public void refusedForSpace() {
            maintenance.refusedForSpace();
        }

        @Override
        public void progressed() {
            LaneReplica.this.progressed();
        }

        @Override
        public void objectUnneeded(ObjectName name) {
            if (tiering != null) {
                tiering.objectUnneeded(name);
            }
        }

        @Override
        public void checkpointed(JournalIndex index, List<Segment> noLongerNeeded) {
            releaseJournal(index);
            unneeded.addAll(noLongerNeeded);
            deleteUnneeded();
            progressed();
        }

        @Override
        public void failed(Throwable cause) {
            LaneReplica.this.failed(cause);
        }

        @Override
        public void roll(PartitionId partition, Consumer<ProposalOutcome> done) {
            if (led != null) {
                led.propose(new LaneCommand.Roll(partition), done);
            }
        }

        /**
         * Where files outlive their segments until a checkpoint, a step needs no journal entry: a crash undoes it whole.
         * So each replica of a cluster compacts at its own pace, and none holds up the journal.
         */
        @Override
        public void store(LaneCommand.Compact step, Consumer<ProposalOutcome> done) {
            if (segments.keepsFilesUntilCheckpoint()) {
                state.compact(step, loop().nowMillis());
                checkpointer.applied(step.bodyBytes());
                done.accept(ProposalOutcome.APPLIED);
            } else {
                requireNonNull(led).propose(step, done);
            }
        }
    }
}
