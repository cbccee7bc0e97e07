package dev.weir.log.lane;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.RaftVoters;
import dev.weir.log.TopicId;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.disk.FilePlace;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.AppendStamp;
import dev.weir.log.partition.MoveStep;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.Residence;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.Stay;
import dev.weir.log.table.TableChange;
import dev.weir.log.time.ClockHistory;
import dev.weir.log.time.LaneTime;
import dev.weir.log.transaction.AbortedIndex;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a lane's commands have built. One {@link #apply} serves live use and recovery; it reads no clock and nothing
 * outside the lane.
 */
final class LaneState {
    private static final byte LANE_RECORD = 1;
    private static final byte PARTITION_RECORD = 2;
    private static final byte TABLE_RECORD = 3;

    private final SegmentStore store;
    private final Map<TopicId, Map<Integer, PartitionLog>> topics = new LinkedHashMap<>();
    private final Map<ByteBuffer, byte[]> table = new HashMap<>();
    private final Set<PartitionId> changedPartitions = new HashSet<>();
    private final Set<PartitionLog> moving = new LinkedHashSet<>();
    private final Set<ByteBuffer> changedKeys = new HashSet<>();
    private final AbortedRecords aborted = new AbortedRecords();
    private JournalIndex appliedIndex = JournalIndex.NONE;
    private RaftVoters members = RaftVoters.NONE;
    private Consumer<List<TableChange>> tableWatcher = unused -> {};
    private StateWatcher stateWatcher = StateWatcher.NONE;
    private ClockHistory clock = ClockHistory.STEADY;
    private int term;
    private long laneMillis;
    private volatile long topicsVersion;

    LaneState(SegmentStore store) {
        this.store = store;
    }

    JournalIndex appliedIndex() {
        return appliedIndex;
    }

    int term() {
        return term;
    }

    /** Whether it holds nothing that has an age. */
    boolean isEmpty() {
        return table.isEmpty()
                && partitions()
                        .allMatch(partition ->
                                partition.segments().isEmpty() && !partition.hasProducersIdleSince(Long.MAX_VALUE));
    }

    long laneMillis() {
        return laneMillis;
    }

    ClockHistory clockHistory() {
        return clock;
    }

    LaneTime timeAt(long nowMillis) {
        return new LaneTime(clock, laneMillis, nowMillis);
    }

    RaftVoters members() {
        return members;
    }

    JournalPosition journalPosition() {
        return new JournalPosition(appliedIndex, term, members);
    }

    static JournalPosition milestoneOf(JournalIndex index, CheckpointChanges checkpoint) {
        ByteBuffer lane = checkpoint.get(new byte[] {LANE_RECORD});
        return lane == null
                ? new JournalPosition(index, 0, RaftVoters.NONE)
                : new JournalPosition(index, (int) lane.getLong(), RaftVoters.readFrom(lane.position(3 * Long.BYTES)));
    }

    void watchTable(Consumer<List<TableChange>> watcher) {
        tableWatcher = watcher;
    }

    void watchState(StateWatcher watcher) {
        stateWatcher = watcher;
    }

    byte @Nullable [] tableEntry(byte[] key) {
        return table.get(ByteBuffer.wrap(key));
    }

    long topicsVersion() {
        return topicsVersion;
    }

    @Nullable
    PartitionLog partition(PartitionId id) {
        Map<Integer, PartitionLog> partitions = topics.get(id.topic());
        return partitions == null ? null : partitions.get(id.index());
    }

    Stream<PartitionLog> partitions() {
        return topics.values().stream().flatMap(partitions -> partitions.values().stream());
    }

    /** Those that are leaving or arriving. */
    List<PartitionLog> moving() {
        return List.copyOf(moving);
    }

    Stream<PartitionLog> partitionsOf(Predicate<TopicId> test) {
        return topics.entrySet().stream()
                .filter(topic -> test.test(topic.getKey()))
                .flatMap(topic -> topic.getValue().values().stream());
    }

    /** For a change that no command made, so that the next checkpoint has it. */
    void changed(PartitionLog partition) {
        changedPartitions.add(partition.id());
    }

    /** For a repair, where the command that created it may be lost. */
    PartitionLog partitionOrNew(PartitionId id) {
        if (partition(id) == null) {
            add(new PartitionLog(id, RollPolicy.UNTIL_CONFIGURED, store));
        }
        return requireNonNull(partition(id));
    }

    /** For a repair, where the command that deleted it may be lost. */
    void forget(PartitionId id) {
        requireNonNull(topics.get(id.topic())).remove(id.index());
    }

    /** For a repair, so that the controller sends every topic again. */
    void forgetTopicsVersion() {
        topicsVersion = 0;
    }

    /** Has the next checkpoint hold everything. */
    void changedAll() {
        partitions().forEach(this::changed);
        changedKeys.addAll(table.keySet());
        aborted.forgetCheckpointed();
    }

    List<Segment> segments() {
        return partitions().flatMap(partition -> partition.segments().stream()).toList();
    }

    void forEachTableEntry(BiConsumer<byte[], byte[]> visitor) {
        table.forEach((key, value) -> visitor.accept(bytesOf(key), value));
    }

    /** Returns the result of an append, and null for any other command. */
    @Nullable
    AppendResult apply(JournalEntry entry) throws NewerFormatException {
        invariant(entry.index().value() == appliedIndex.value() + 1, "a command was applied out of order");
        ByteBuffer in = entry.payload().duplicate();
        byte type = in.get();
        long leaderMillis = in.getLong();
        LaneCommand command = LaneCommand.read(type, in);
        appliedIndex = entry.index();
        term = entry.term();
        if (leaderMillis > laneMillis) {
            clock = clock.advanced(laneMillis, leaderMillis);
            laneMillis = leaderMillis;
        }

        if (command instanceof LaneCommand.Append append) {
            PartitionLog partition = partitionToChange(append.partition());
            long logAppendTime = append.stampsLogAppendTime() ? leaderMillis : -1;
            // A new timestamp changes the checksum too, so such a batch is not the one in the journal.
            FilePlace place = entry.place() == null || logAppendTime >= 0
                    ? null
                    : entry.place().plus(LaneCommand.Append.BATCH_AT);
            return partition == null || !partition.residence().serves()
                    ? AppendResult.refused(
                            partition == null ? AppendResult.Status.UNKNOWN_PARTITION : AppendResult.Status.NOT_LEADER)
                    : partition.append(
                            append.batch(),
                            append.transaction(),
                            new AppendStamp(term, laneMillis, logAppendTime, place));
        } else if (command instanceof LaneCommand.EndTransaction end) {
            endTransaction(end, leaderMillis);
        } else if (command instanceof LaneCommand.AdvanceStart advance) {
            PartitionLog partition = partitionToChange(advance.partition());
            if (partition != null && partition.residence().serves()) {
                partition.advanceStart(advance.offset());
            }
        } else if (command instanceof LaneCommand.Share share) {
            PartitionLog partition = partitionToChange(share.partition());
            if (partition != null && partition.residence().serves()) {
                partition.share(share.groupId(), share.step(), laneMillis);
            }
        } else if (command instanceof LaneCommand.Roll roll) {
            PartitionLog partition = partitionToChange(roll.partition());
            if (partition != null) {
                partition.roll();
            }
        } else if (command instanceof LaneCommand.Uploaded upload) {
            PartitionLog partition = partitionToChange(upload.partition());
            // A later term may have swept the object away.
            if (partition != null && upload.term() == term) {
                partition.uploaded(upload.baseOffset(), upload.contentHash(), term);
            }
        } else if (command instanceof LaneCommand.Compact compact) {
            compact(compact, laneMillis);
        } else if (command instanceof LaneCommand.Move move) {
            PartitionLog partition = partitionToChange(move.partition());
            if (partition != null) {
                move.step().applyTo(partition, new MoveStep.Entry(appliedIndex.value(), term, laneMillis));
            }
        } else if (command instanceof LaneCommand.WriteTable write) {
            write.changes().forEach(this::changeTable);
            tableWatcher.accept(write.changes());
        } else if (command instanceof LaneCommand.UpdateTopics update) {
            update.updates().forEach(this::updateTopic);
        } else if (command instanceof LaneCommand.ExpireProducers expire) {
            expireProducers(expire.idleSinceMillis());
        } else if (command instanceof LaneCommand.SetTimeBack) {
            setTimeBack(leaderMillis);
        } else {
            members = ((LaneCommand.SetMembers) command).members();
        }
        return null;
    }

    private @Nullable PartitionLog partitionToChange(PartitionId id) {
        PartitionLog partition = partition(id);
        if (partition != null) {
            changedPartitions.add(partition.id());
            stateWatcher.partitionChanging(partition);
        }
        return partition;
    }

    private void endTransaction(LaneCommand.EndTransaction end, long timestamp) {
        ByteBuffer batch = end.marker().toBatch(timestamp);
        for (PartitionId id : end.partitions()) {
            PartitionLog partition = partitionToChange(id);
            if (partition != null && partition.residence().serves()) {
                partition.endTransaction(end.marker(), batch, new AppendStamp(term, laneMillis, -1));
            }
        }
    }

    void compact(LaneCommand.Compact compact, long nowMillis) {
        PartitionLog partition = partitionToChange(compact.partition());
        ByteBuffer replacement = compact.step().replacement();
        if (partition != null) {
            partition.compact(compact.step(), Math.max(laneMillis, nowMillis));
        } else if (replacement != null) {
            store.retire(store.restore(Stay.first(compact.partition()), replacement));
        }
    }

    private void changeTable(TableChange change) {
        ByteBuffer key = ByteBuffer.wrap(change.key());
        changedKeys.add(key);
        byte[] before = change.value() == null ? table.remove(key) : table.put(key, change.value());
        stateWatcher.recordChanged(change.key(), before, change.value());
    }

    private void updateTopic(TopicUpdate update) {
        if (update.version() <= topicsVersion) {
            return;
        }
        topicsVersion = update.version();
        Map<Integer, PartitionLog> before = Objects.requireNonNullElseGet(topics.remove(update.topic()), HashMap::new);
        for (int index : update.partitions()) {
            PartitionLog partition = before.remove(index);
            Residence wanted = update.residences().getOrDefault(index, Residence.ORIGINAL);
            Residence next = partition == null ? null : partition.residence().after(wanted);
            if (partition == null || next == null) {
                boolean isFirstStay = partition == null && wanted.equals(Residence.ORIGINAL);
                Optional.ofNullable(partition).ifPresent(this::drop);
                partition = new PartitionLog(new PartitionId(update.topic(), index), update.rollPolicy(), store);
                partition.beginStay(isFirstStay ? 0 : appliedIndex.value());
                partition.countProducersAsExpiredBelow(update.firstStrictProducerId());
                next = wanted;
            }
            if (!next.equals(partition.residence())) {
                partition.reside(next);
            }
            partition.configure(update.rollPolicy());
            add(partition);
            changedPartitions.add(partition.id());
        }
        before.values().forEach(this::drop);
    }

    private void drop(PartitionLog partition) {
        changedPartitions.add(partition.id());
        stateWatcher.partitionDropped(partition);
        moving.remove(partition);
        partition.delete();
    }

    private void add(PartitionLog partition) {
        topics.computeIfAbsent(partition.id().topic(), topic -> new HashMap<>())
                .put(partition.id().index(), partition);
        if (partition.residence().phase() == Residence.Phase.SETTLED) {
            moving.remove(partition);
        } else {
            moving.add(partition);
        }
    }

    private void expireProducers(long idleSinceMillis) {
        partitions()
                .filter(partition -> partition.hasProducersIdleSince(idleSinceMillis))
                .forEach(partition -> {
                    stateWatcher.partitionChanging(partition);
                    partition.expireProducersIdleSince(idleSinceMillis);
                    changedPartitions.add(partition.id());
                });
    }

    private void setTimeBack(long millis) {
        if (millis < laneMillis) {
            clock = clock.setBack(laneMillis, millis);
            laneMillis = millis;
            partitions().forEach(partition -> {
                partition.setTimeBack(millis);
                changedPartitions.add(partition.id());
            });
        }
    }

    /** Adds the checkpoint records that changed since the last call. */
    void drainChangesInto(CheckpointChanges changes) {
        ByteBuffer lane = ByteBuffer.allocate(3 * Long.BYTES + members.encodedBytes() + clock.encodedBytes());
        members.writeTo(lane.putLong(term).putLong(laneMillis).putLong(topicsVersion));
        clock.writeTo(lane);
        changes.put(new byte[] {LANE_RECORD}, lane.array());

        for (PartitionId id : changedPartitions) {
            ByteBuffer key = ByteBuffer.allocate(1 + PartitionId.BYTES).put(PARTITION_RECORD);
            id.writeTo(key);
            PartitionLog partition = partition(id);
            set(changes, key, partition == null ? null : partition.encode());
            aborted.drainInto(changes, id, partition == null ? AbortedIndex.EMPTY : partition.aborted());
        }
        for (ByteBuffer tableKey : changedKeys) {
            ByteBuffer key = ByteBuffer.allocate(1 + tableKey.remaining());
            set(changes, key.put(TABLE_RECORD).put(tableKey.duplicate()), table.get(tableKey));
        }
        changedPartitions.clear();
        changedKeys.clear();
    }

    private static void set(CheckpointChanges changes, ByteBuffer key, byte @Nullable [] value) {
        if (value == null) {
            changes.remove(bytesOf(key.flip()));
        } else {
            changes.put(bytesOf(key.flip()), value);
        }
    }

    void restore(JournalIndex index, CheckpointChanges records) throws IOException {
        appliedIndex = index;
        records.forEachRecord((key, value) -> {
            byte kind = key.get();
            switch (kind) {
                case LANE_RECORD -> restoreLane(value);
                case PARTITION_RECORD -> add(PartitionLog.decode(PartitionId.readFrom(key), value, store));
                case TABLE_RECORD -> table.put(ByteBuffer.wrap(bytesOf(key)), bytesOf(value));
                case AbortedRecords.KIND -> aborted.restore(key, value);
                default -> throw new NewerFormatException("the checkpoint has a record of kind " + kind);
            }
        });
        partitions().forEach(aborted::handOver);
    }

    private void restoreLane(ByteBuffer in) {
        term = (int) in.getLong();
        laneMillis = in.getLong();
        topicsVersion = in.getLong();
        members = RaftVoters.readFrom(in);
        clock = ClockHistory.readFrom(in);
    }

    private static byte[] bytesOf(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
