package dev.weir.log.lane;

import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.segment.Segment;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checkpoint with its segments, for another replica to copy. Close it once. Blocks. */
public final class LaneSnapshot implements AutoCloseable {
    /** The name under which the checkpoint's records are read. */
    static final String RECORDS = "records";

    private final StoredLane lane;
    private final Runnable release;
    private final JournalPosition journalPosition;
    private final ByteBuffer records;
    private volatile @Nullable String lastFileRead;

    LaneSnapshot(StoredLane lane, Runnable release) throws IOException {
        this.lane = lane;
        this.release = release;
        CheckpointStore.CheckpointChain checkpoint = lane.checkpoints.readWhole();
        records = checkpoint.records().encode();
        journalPosition = LaneState.milestoneOf(checkpoint.index(), checkpoint.records());
    }

    public JournalPosition journalPosition() {
        return journalPosition;
    }

    /** Returns fewer bytes only at the end of the file. */
    public ByteBuffer read(String file, long position, int maxBytes) throws IOException {
        if (file.equals(RECORDS)) {
            int from = (int) Math.min(position, records.limit());
            return records.slice(from, Math.min(maxBytes, records.limit() - from));
        }
        lastFileRead = file;
        return lane.segments.readFile(file, position, maxBytes);
    }

    List<Segment> segments() throws IOException {
        return segmentsIn(records);
    }

    List<Segment> segmentsIn(ByteBuffer checkpointRecords) throws IOException {
        LaneState state = new LaneState(lane.segments);
        state.restore(JournalIndex.NONE, CheckpointChanges.decode(checkpointRecords));
        return state.segments();
    }

    StoredLane lane() {
        return lane;
    }

    @Override
    public void close() {
        String last = lastFileRead;
        if (last != null) {
            // A replica that finds damage in what it copies stops there, and does not say why.
            lane.segments.suspect(last);
        }
        release.run();
    }
}
