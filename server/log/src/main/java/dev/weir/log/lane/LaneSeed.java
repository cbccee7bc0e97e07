package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.disk.Disk;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.partition.AppendStamp;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Makes a lane of one node that begins with some state, in a directory that no node has used. Blocks. */
public final class LaneSeed implements AutoCloseable {
    private final OfflineStorage offline;
    private final StoredLane lane;

    private final AppendStamp now;

    /** The lane's first term will follow the one that is given. */
    public LaneSeed(Disk disk, LaneId id, LaneFiles files, int nodeId, int term, long nowMillis) throws IOException {

        files.create(disk);
        offline = new OfflineStorage(disk, files.directory(), nodeId);
        lane = offline.open(id, files, false);
        now = new AppendStamp(term, nowMillis, -1);
    }

    public void write(List<TableChange> changes) throws IOException {
        apply(new LaneCommand.WriteTable(changes));
    }

    /** Returns what {@link PartitionDescription#fill} does. The partition gets its settings from the controller, at the first start. */
    public Map<ArchivedObject, ArchivedObject> adopt(PartitionId id, PartitionDescription description) {
        return description.fill(lane.state.partitionOrNew(id), now);
    }

    private void apply(LaneCommand command) throws IOException {
        lane.state.apply(new JournalEntry(
                new JournalIndex(lane.state.appliedIndex().value() + 1),
                now.leaderEpoch(),
                EntryInspector.payloadOf(command)));
    }

    public void commit() throws IOException {
        new SegmentRecovery(lane.segments, List.of()).flushAndSync();
        apply(new LaneCommand.SetMembers(RaftVoters.only(RaftVoter.founder(lane.storage.nodeId()))));
        CheckpointChanges all = new CheckpointChanges();
        lane.state.changedAll();
        lane.state.drainChangesInto(all);
        JournalIndex index = lane.state.appliedIndex();
        lane.checkpoints.replaceWith(index, all);
        lane.beginJournalAfter(index, now.leaderEpoch());
    }

    @Override
    public void close() {
        offline.close();
    }
}
