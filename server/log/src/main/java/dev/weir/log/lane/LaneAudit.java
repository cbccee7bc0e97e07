package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DryRunDisk;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.SealedFile;
import dev.weir.log.journal.JournalRecovery;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentAudit;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.shared.ReferringDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Tries a stopped lane's recovery without changing a file, and then reads every segment that it relies on. Blocks. */
public final class LaneAudit {

    private final Disk disk = ReferringDisk.over(new DryRunDisk());
    private final LaneFiles files;
    private final List<IOException> problems = new ArrayList<>();
    private @Nullable LaneState recovered;
    private int segments;
    private long segmentBytes;

    /** @param onRead told the size of each segment once it has been read */
    public LaneAudit(DataDirectory directory, LaneId id, LongConsumer onRead) {
        files = new LaneFiles(directory.directoryOf(id));
        try (OfflineStorage storage = new OfflineStorage(disk, directory.path(), directory.nodeId())) {
            for (SegmentAudit segment : recover(storage.open(id, files, false))) {
                read(segment);
                onRead.accept(segment.bytes());
            }
        } catch (IOException problem) {
            problems.add(problem);
        }
    }

    public List<IOException> problems() {
        return List.copyOf(problems);
    }

    public int segments() {
        return segments;
    }

    public long segmentBytes() {
        return segmentBytes;
    }

    /** Visits nothing if the lane could not be recovered. */
    public void forEachTableEntry(BiConsumer<byte[], byte[]> visitor) {
        if (recovered != null) {
            recovered.forEachTableEntry(visitor);
        }
    }

    private List<SegmentAudit> recover(StoredLane lane) throws IOException {
        lane.checkpoints.verify();
        problems.addAll(lane.checkpoints.mendedDamage());
        Map<Segment, SegmentAudit> checkpointed = SegmentAudit.ofCheckpointed(lane.state.segments());
        StoredLane.requireJournal(disk, files, true);
        if (Files.exists(files.vote()) || Files.exists(files.incoming())) {
            recoverReplica(lane);
        } else {
            lane.replay();
        }
        recovered = lane.state;
        return SegmentAudit.ofLive(lane.state.segments(), checkpointed);
    }

    /** Only the cluster can tell how much of the journal has committed, so that is read and not applied. */
    private void recoverReplica(StoredLane lane) throws IOException {
        if (SnapshotCopy.isInstalling(disk, files)) {
            throw new IOException(
                    files.incoming() + " is half installed; start the node once, and it will finish that");
        }
        if (Files.notExists(files.vote())) {
            throw new DamagedFileException(files.vote(), 0, "the file is missing");
        }
        SealedFile.read(disk, files.vote(), FileKind.VOTE);
        new JournalRecovery(disk, files.journal(), lane.checkpoints.index(), 0).replay(entry -> {});
        lane.finish(new SegmentRecovery(lane.segments, lane.state.segments()));
    }

    private void read(SegmentAudit segment) {
        segments++;
        segmentBytes += segment.bytes();
        try {
            segment.run(disk);
        } catch (IOException problem) {
            problems.add(problem);
        }
    }
}
