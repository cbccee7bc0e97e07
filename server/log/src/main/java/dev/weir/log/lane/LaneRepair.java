package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DryRunDisk;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.journal.JournalRecovery;
import dev.weir.log.journal.JournalSalvage;
import dev.weir.log.partition.AppendStamp;
import dev.weir.log.partition.OffsetLoss;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.PartitionRepair;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentAudit;
import dev.weir.log.segment.SegmentRecovery;
import dev.weir.log.segment.SegmentRepair;
import dev.weir.log.segment.SegmentSalvage;
import dev.weir.log.shared.ReferringDisk;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * Brings back all that is sound of a stopped lane, as a lane of one node. Until {@link #commit} it writes only what a start
 * would write or remove, and on a disk that drops changes it is a plan. Blocks.
 */
public final class LaneRepair implements AutoCloseable {
    /** Terms may be lost with their entries, and clients must never see an epoch twice. */
    private static final int TERM_MARGIN = 1000;

    private final OfflineStorage offline;
    private final StoredLane lane;
    private final LaneState state;
    private final Disk disk;
    private final boolean isPlan;
    private final SegmentSalvage files;
    private final SegmentRecovery recovery;
    private final Map<Segment, SegmentAudit> checkpointed;
    private final List<OffsetLoss> losses = new ArrayList<>();
    private final long lastIndex;
    private final AppendStamp now;
    private final boolean lostUnknownEntries;

    /**
     * Replays what is left of the checkpoints and the journal.
     *
     * @param expected the partitions that metadata places in the lane
     * @param nowMillis for records whose append times are lost
     */
    public LaneRepair(
            Disk disk,
            Path dataDirectory,
            int nodeId,
            LaneId id,
            LaneFiles laneFiles,
            Set<PartitionId> expected,
            long nowMillis)
            throws IOException {
        this.disk = ReferringDisk.over(disk);
        isPlan = disk instanceof DryRunDisk;
        laneFiles.create(disk);
        offline = new OfflineStorage(disk, dataDirectory, nodeId);
        try {
            lane = offline.open(id, laneFiles, true);
            state = lane.state;
            files = new SegmentSalvage(lane.segments);
            recovery = new SegmentRecovery(lane.segments, List.of());
            checkpointed = SegmentAudit.ofCheckpointed(state.segments());
            var journalled = new JournalledBatches();
            new JournalSalvage(
                            disk,
                            laneFiles.journal(),
                            lane.checkpoints.index(),
                            EntryInspector::vouchesForCorrected,
                            journalled)
                    .run();
            var replay =
                    new SalvagedReplay(state, recovery, journalled, files.partitions(), this::repairOf, losses::add);
            var journal = new JournalSalvage(
                    disk, laneFiles.journal(), lane.checkpoints.index(), EntryInspector::vouchesForCorrected, replay);
            journal.run();
            int term = Math.max(state.term(), journal.term());
            now = new AppendStamp(term + TERM_MARGIN, state.laneMillis() > 0 ? state.laneMillis() : nowMillis, -1);
            replay.finish(expected, now);
            lostUnknownEntries = replay.lostUnknownEntries();
            lastIndex = Math.max(
                    journal.lastIndex().value(),
                    lane.checkpoints.storedIndexes().stream().findFirst().orElse(0L));
        } catch (IOException | RuntimeException failure) {
            offline.close();
            throw failure;
        }
    }

    private PartitionRepair repairOf(PartitionLog partition) {
        return new PartitionRepair(partition, lane.segments, files, losses::add);
    }

    /** Whether entries are lost that may have been of any kind: deletes, commits, changes to topics. */
    public boolean lostUnknownEntries() {
        return lostUnknownEntries;
    }

    public RaftVoters members() {
        return state.members();
    }

    public long topicsVersion() {
        return state.topicsVersion();
    }

    public List<PartitionId> partitions() {
        return state.partitions().map(PartitionLog::id).toList();
    }

    public void forEachTableEntry(BiConsumer<byte[], byte[]> visitor) {
        state.forEachTableEntry(visitor);
    }

    public void write(List<TableChange> changes) throws IOException {
        apply(new LaneCommand.WriteTable(changes));
    }

    private void apply(LaneCommand command) throws IOException {
        state.apply(new JournalEntry(
                new JournalIndex(state.appliedIndex().value() + 1),
                now.leaderEpoch(),
                EntryInspector.payloadOf(command)));
    }

    /** Drops the partitions whose topics have been deleted. Their files are kept with the damaged ones. */
    public void keepOnly(Set<PartitionId> expected) {
        for (PartitionLog partition :
                state.partitions().filter(each -> !expected.contains(each.id())).toList()) {
            partition.segments().forEach(files::markDamaged);
            state.forget(partition.id());
        }
    }

    /** For when their coordinator has forgotten them. */
    public void abortOpenTransactions() {
        state.partitions().forEach(partition -> repairOf(partition).abortOpenTransactions(producerId -> true, now));
    }

    /** Checks every segment, and mends or rewrites those that are damaged. Call it once, after any other change. */
    public void repairSegments() throws IOException {
        recovery.flushAndSync();
        for (PartitionLog partition : state.partitions().toList()) {
            List<Segment> stored = partition.segments().stream()
                    .filter(segment -> !files.isNew(segment))
                    .toList();
            for (SegmentAudit audit : SegmentAudit.ofLive(stored, checkpointed)) {
                // A plan cannot read what the replay has added, which is sound anyway.
                repair(partition, isPlan ? audit : new SegmentAudit(audit.segment()));
            }
        }
    }

    private void repair(PartitionLog partition, SegmentAudit audit) throws IOException {
        try {
            audit.run(disk);
        } catch (DamagedFileException damage) {
            if (mendsInPlace(audit)) {
                return;
            }
            if (audit.segment().isUploaded()) {
                files.markDamaged(audit.segment());
                partition.evict(audit.segment());
            } else {
                repairOf(partition).rewrite(audit.segment(), audit.endOffset());
            }
        }
    }

    private boolean mendsInPlace(SegmentAudit audit) throws SyncFailedException {
        try {
            new SegmentRepair(lane.segments, audit, Map.of()).run();
            return true;
        } catch (SyncFailedException failure) {
            throw failure;
        } catch (IOException stillDamaged) {
            return false;
        }
    }

    /** Leaves out those of partitions that are gone anyway. */
    public List<OffsetLoss> losses() {
        return losses.stream()
                .filter(loss -> state.partition(loss.partition()) != null)
                .distinct()
                .toList();
    }

    /** Whether the object store may have what the lane has lost, which the lane must then not delete as unknown. */
    public boolean disownsStore() {
        return !losses().isEmpty() && !StoreClaim.toDisown(state).isEmpty();
    }

    /** The checkpoint decides the repair. After a crash at any step, the lane is repaired or can be repaired again. */
    public void commit(Path keptDirectory) throws IOException {
        LaneFiles kept = new LaneFiles(keptDirectory);
        kept.create(disk);
        for (String name : disk.list(lane.files.checkpoints()).keySet()) {
            disk.writeAtomically(
                    kept.checkpoints().resolve(name),
                    disk.readAll(lane.files.checkpoints().resolve(name)));
        }
        apply(new LaneCommand.SetMembers(RaftVoters.only(RaftVoter.founder(lane.storage.nodeId()))));
        if (lostUnknownEntries) {
            state.forgetTopicsVersion();
        }
        if (disownsStore()) {
            write(StoreClaim.toDisown(state));
        }
        CheckpointChanges all = new CheckpointChanges();
        state.changedAll();
        state.drainChangesInto(all);
        JournalIndex index = new JournalIndex(lastIndex + 1);
        lane.checkpoints.replaceWith(index, all);
        offline.close();

        Set<Path> replaced = new LinkedHashSet<>(files.damagedFilesApartFrom(state.segments()));
        replaced.addAll(JournalRecovery.filesOf(disk, lane.files.journal()));
        replaced.add(lane.files.vote());
        replaced.add(lane.files.incoming());
        for (Path file : replaced) {
            try {
                disk.rename(file, keptDirectory.resolve(lane.files.directory().relativize(file)));
            } catch (NoSuchFileException missing) {
                // That may be the damage.
            }
        }
        for (LaneFiles either : List.of(kept, lane.files)) {
            for (Path directory : List.of(either.segments(), either.journal(), either.directory())) {
                disk.syncDirectory(directory);
            }
        }
        lane.beginJournalAfter(index, now.leaderEpoch());
    }

    @Override
    public void close() {
        offline.close();
    }
}
