package dev.weir.log.lane;

import dev.weir.log.checkpoint.Changes;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.journal.JournalRecovery;
import dev.weir.log.journal.RecoveredJournal;
import dev.weir.log.loop.Background;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.segment.SegmentStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A lane's state as its files had it: the checkpoint, with the journal replayed over it. */
record RecoveredLane(
        LaneState state,
        SegmentStore segments,
        CheckpointStore checkpoints,
        RecoveredJournal journal,
        long replayedBytes) {

    /** Creates the lane if the directory is new. Blocks. */
    static RecoveredLane from(Path directory, boolean mustExist, Storage storage, Background background)
            throws IOException {
        Disk disk = storage.disk();
        Path journalDirectory = directory.resolve("journal");
        Path checkpointDirectory = directory.resolve("checkpoints");
        Path segmentDirectory = directory.resolve("segments");
        for (Path part : List.of(journalDirectory, checkpointDirectory, segmentDirectory)) {
            disk.createDirectories(part);
        }
        if (!JournalRecovery.hasFiles(disk, journalDirectory)
                && (mustExist
                        || !disk.list(checkpointDirectory).isEmpty()
                        || !disk.list(segmentDirectory).isEmpty())) {
            throw new DamagedFileException(journalDirectory, 0, "the lane has been used, but its journal is missing");
        }
        SegmentStore segments = new SegmentStore(
                disk,
                segmentDirectory,
                storage.files(),
                storage.space(),
                background,
                storage.limits().gatherBytes());
        LaneState state = new LaneState(segments);
        CheckpointStore checkpoints = new CheckpointStore(disk, checkpointDirectory);
        Changes records = checkpoints.load();
        state.restore(checkpoints.index(), records);

        SegmentRecovery segmentRecovery = new SegmentRecovery(segments, state.segments());
        JournalRecovery journalRecovery =
                new JournalRecovery(disk, journalDirectory, checkpoints.index(), state.term());
        long[] replayedBytes = {0};
        journalRecovery.replay(entry -> {
            state.apply(entry);
            replayedBytes[0] += entry.payload().remaining();
            segmentRecovery.flushIfDue();
        });
        segmentRecovery.finish(state.segments());
        RecoveredJournal journal = journalRecovery.finish(storage.limits().journal(), storage.salts());
        return new RecoveredLane(state, segments, checkpoints, journal, replayedBytes[0]);
    }
}
