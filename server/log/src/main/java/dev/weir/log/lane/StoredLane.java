package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalRecovery;
import dev.weir.log.journal.RecoveredJournal;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.log.loop.Loop;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.segment.SegmentStore;
import java.io.IOException;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A lane's state as its files have it, before it serves. Reading it blocks. */
public final class StoredLane {
    private static final Logger LOG = LoggerFactory.getLogger(StoredLane.class);
    private static final long PROGRESS_STEP_BYTES = 32 * 1024 * 1024;

    final LaneId id;
    final LaneFiles files;
    final LaneStorage storage;
    final PendingFileWork fileWork;
    final BackgroundExecutor background;
    final SegmentStore segments;
    final LaneState state;
    final CheckpointStore checkpoints;
    long replayedBytes;

    StoredLane(LaneId id, LaneFiles files, LaneStorage storage, Loop loop) throws IOException {
        this(id, files, storage, loop, false);
    }

    /** A lane that is being salvaged goes back to an earlier checkpoint, or to none, rather than fail. */
    StoredLane(LaneId id, LaneFiles files, LaneStorage storage, Loop loop, boolean salvaging) throws IOException {
        this.id = id;
        this.files = files;
        this.storage = storage;
        fileWork = new PendingFileWork(storage.threads());
        background = new BackgroundExecutor(fileWork, loop);
        segments = new SegmentStore(
                id,
                storage.archive(),
                storage.disk(),
                files.segments(),
                storage.files(),
                storage.space(),
                background,
                storage.limits().gatherBytes());
        state = new LaneState(segments);
        checkpoints = new CheckpointStore(storage.disk(), files.checkpoints(), () -> {
            storage.damage().countFound(DamageCounts.Subject.CHECKPOINT);
            storage.damage().countRepaired(DamageCounts.Subject.CHECKPOINT);
        });
        CheckpointChanges records = salvaging ? checkpoints.loadNewestSound() : checkpoints.load();
        state.restore(checkpoints.index(), records);
    }

    /** Gives a lane whose checkpoint has been written offline an empty journal that goes on from there. */
    void beginJournalAfter(JournalIndex index, int term) throws IOException {
        JournalRecovery.beginAfter(
                index, term, storage.disk(), files.journal(), storage.limits().journal(), storage.salts());
    }

    /** The checkpoint alone, since only the cluster can tell how much of the journal after it has committed. */
    public static StoredLane ofCluster(LaneId id, LaneFiles files, LaneStorage storage, Loop loop) throws IOException {
        return checkpointOfCluster(id, files, storage, loop).withSegmentsRecovered();
    }

    /** The first half of that, which cuts no segment, so that a lost checkpoint can first show in the journal. */
    public static StoredLane checkpointOfCluster(LaneId id, LaneFiles files, LaneStorage storage, Loop loop)
            throws IOException {
        files.create(storage.disk());
        SnapshotCopy.finishInstalling(storage.disk(), files);
        return new StoredLane(id, files, storage, loop);
    }

    public StoredLane withSegmentsRecovered() throws IOException {
        finish(new SegmentRecovery(segments, state.segments()));
        segments.keepFilesUntilCheckpoint();
        return this;
    }

    /** The checkpoint with the journal replayed over it. Creates the lane if the directory is new. */
    static Replayed ofOneNode(LaneId id, LaneFiles files, boolean mustExist, LaneStorage storage, Loop loop)
            throws IOException {
        files.create(storage.disk());
        requireJournal(storage.disk(), files, mustExist);
        StoredLane lane = new StoredLane(id, files, storage, loop);
        return new Replayed(lane, lane.replay().finish(storage.limits().journal(), storage.salts()));
    }

    public static void requireJournal(Disk disk, LaneFiles files, boolean mustExist) throws IOException {
        if (!JournalRecovery.hasFiles(disk, files.journal())
                && (mustExist
                        || !disk.list(files.checkpoints()).isEmpty()
                        || !disk.list(files.segments()).isEmpty())) {
            throw new DamagedFileException(files.journal(), 0, "the lane has been used, but its journal is missing");
        }
    }

    JournalRecovery replay() throws IOException {
        SegmentRecovery segmentRecovery = new SegmentRecovery(segments, state.segments());
        JournalRecovery journal =
                new JournalRecovery(storage.disk(), files.journal(), checkpoints.index(), state.term());
        requireNoOtherMember();
        journal.replay(entry -> {
            state.apply(entry);
            requireNoOtherMember();
            countReplayed(entry.payload().remaining());
            segmentRecovery.flushIfDue();
        });
        finish(segmentRecovery);
        return journal;
    }

    private void countReplayed(int bytes) {
        long stepsBefore = replayedBytes / PROGRESS_STEP_BYTES;
        replayedBytes += bytes;
        if (replayedBytes / PROGRESS_STEP_BYTES > stepsBefore) {
            LOG.info("Recovering {}: {} MiB of its journal replayed", id, replayedBytes >> 20);
        }
    }

    void finish(SegmentRecovery recovery) throws IOException {
        Set<Segment> evicted = recovery.finish(state.segments());
        if (!evicted.isEmpty()) {
            state.partitions()
                    .filter(partition -> partition.segments().stream().anyMatch(evicted::contains))
                    .forEach(state::changed);
            replayedBytes += (long) evicted.size() * Segment.ENCODED_BYTES;
        }
    }

    /** Going on alone would fork the lane's history. */
    private void requireNoOtherMember() throws DamagedFileException {
        RaftVoters members = state.members();
        if (!members.equals(RaftVoters.NONE) && !members.equals(RaftVoters.only(RaftVoter.founder(storage.nodeId())))) {
            throw new DamagedFileException(files.vote(), 0, "the lane is replicated, but this file is missing");
        }
    }

    /** The last entry that the state includes. */
    public JournalPosition journalPosition() {
        return state.journalPosition();
    }

    record Replayed(StoredLane lane, RecoveredJournal journal) {}
}
