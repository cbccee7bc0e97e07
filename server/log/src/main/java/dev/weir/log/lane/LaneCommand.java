package dev.weir.log.lane;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.log.PartitionId;
import dev.weir.log.RaftVoters;
import dev.weir.log.TopicId;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.partition.CompactionStep;
import dev.weir.log.partition.MoveStep;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.share.DeliveryStates;
import dev.weir.log.share.ShareStep;
import dev.weir.log.table.TableChange;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * One change to a lane, as its journal stores it: a type byte, the leader's time, and a body. A command holds all
 * that applying it needs.
 */
sealed interface LaneCommand {
    int PREFIX_BYTES = 1 + Long.BYTES;

    byte type();

    int bodyBytes();

    void writeBody(ByteBuffer out);

    /** Reads the body of a command of this type. An append's batch stays in the buffer. */
    static LaneCommand read(byte type, ByteBuffer in) throws NewerFormatException {
        return switch (type) {
            case SetMembers.TYPE -> new SetMembers(RaftVoters.readFrom(in));
            case UpdateTopics.TYPE -> new UpdateTopics(readList(in, () -> UpdateTopics.readUpdate(in)));
            case UpdateTopics.WITH_RESIDENCES ->
                new UpdateTopics(readList(in, () -> UpdateTopics.readUpdate(in).withResidencesFrom(in)));
            case Move.TYPE, Move.WITH_RECORDS -> new Move(PartitionId.readFrom(in), MoveStep.read(in));
            case Append.TYPE -> Append.read(in);
            case AdvanceStart.TYPE -> new AdvanceStart(PartitionId.readFrom(in), in.getLong());
            case WriteTable.TYPE -> new WriteTable(readList(in, () -> WriteTable.readChange(in)));
            case ExpireProducers.TYPE -> new ExpireProducers(in.getLong());
            case EndTransaction.TYPE ->
                new EndTransaction(TransactionMarker.readFrom(in), readList(in, () -> PartitionId.readFrom(in)));
            case Roll.TYPE -> new Roll(PartitionId.readFrom(in));
            case Compact.TYPE -> new Compact(PartitionId.readFrom(in), CompactionStep.readFrom(in));
            case Uploaded.TYPE -> new Uploaded(PartitionId.readFrom(in), in.getLong(), in.getLong(), in.getInt());
            case SetTimeBack.TYPE -> new SetTimeBack();
            case Share.TYPE ->
                new Share(PartitionId.readFrom(in), DeliveryStates.readGroupId(in), ShareStep.readFrom(in));
            default -> throw new NewerFormatException("the journal has a command of type " + type);
        };
    }

    private static <T> List<T> readList(ByteBuffer in, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            list.add(element.get());
        }
        return list;
    }

    /** Names the copies of the lane. It is the first entry of each term, which it makes durable. */
    record SetMembers(RaftVoters members) implements LaneCommand {
        static final byte TYPE = 1;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return members.encodedBytes();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            members.writeTo(out);
        }
    }

    record UpdateTopics(List<TopicUpdate> updates) implements LaneCommand {
        static final byte TYPE = 2;
        /** A lane that no move has touched writes only what the first release reads. */
        static final byte WITH_RESIDENCES = 12;

        private static final int FIXED_BYTES = 3 * Long.BYTES + TopicId.BYTES + 2 * Integer.BYTES;

        @Override
        public byte type() {
            return updates.stream().allMatch(update -> update.residences().isEmpty()) ? TYPE : WITH_RESIDENCES;
        }

        @Override
        public int bodyBytes() {
            boolean withResidences = type() == WITH_RESIDENCES;
            return Integer.BYTES
                    + updates.stream()
                            .mapToInt(update -> FIXED_BYTES
                                    + update.partitions().size() * Integer.BYTES
                                    + (withResidences ? update.residencesBytes() : 0))
                            .sum();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            boolean withResidences = type() == WITH_RESIDENCES;
            out.putInt(updates.size());
            for (TopicUpdate update : updates) {
                update.topic().writeTo(out.putLong(update.version()));
                out.putInt(update.partitions().size());
                update.partitions().forEach(out::putInt);
                out.putInt(update.rollPolicy().maxBytes())
                        .putLong(update.rollPolicy().maxAgeMillis())
                        .putLong(update.firstStrictProducerId());
                if (withResidences) {
                    update.writeResidencesTo(out);
                }
            }
        }

        private static TopicUpdate readUpdate(ByteBuffer in) {
            return new TopicUpdate(
                    in.getLong(),
                    TopicId.readFrom(in),
                    readList(in, in::getInt),
                    new RollPolicy(in.getInt(), in.getLong()),
                    in.getLong());
        }
    }

    record Append(PartitionId partition, boolean stampsLogAppendTime, TransactionNumber transaction, ByteBuffer batch)
            implements LaneCommand {
        static final byte TYPE = 3;

        /** In the entry's payload. */
        static final int BATCH_AT = PREFIX_BYTES + PartitionId.BYTES + 1 + Long.BYTES;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + 1 + Long.BYTES + batch.remaining();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
            out.put((byte) (stampsLogAppendTime ? 1 : 0))
                    .putLong(transaction.value())
                    .put(batch.duplicate());
        }

        static Append read(ByteBuffer in) {
            return new Append(PartitionId.readFrom(in), in.get() != 0, new TransactionNumber(in.getLong()), in);
        }
    }

    /** DeleteRecords and retention alike. */
    record AdvanceStart(PartitionId partition, long offset) implements LaneCommand {
        static final byte TYPE = 4;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + Long.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
            out.putLong(offset);
        }
    }

    record WriteTable(List<TableChange> changes) implements LaneCommand {
        static final byte TYPE = 5;
        private static final int REMOVED = -1;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            int bytes = Integer.BYTES;
            for (TableChange change : changes) {
                bytes += 2 * Integer.BYTES + change.key().length + (change.value() == null ? 0 : change.value().length);
            }
            return bytes;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            out.putInt(changes.size());
            for (TableChange change : changes) {
                out.putInt(change.key().length).put(change.key());
                if (change.value() == null) {
                    out.putInt(REMOVED);
                } else {
                    out.putInt(change.value().length).put(change.value());
                }
            }
        }

        private static TableChange readChange(ByteBuffer in) {
            byte[] key = new byte[in.getInt()];
            int valueBytes = in.get(key).getInt();
            if (valueBytes == REMOVED) {
                return TableChange.remove(key);
            }
            byte[] value = new byte[valueBytes];
            in.get(value);
            return TableChange.put(key, value);
        }
    }

    record ExpireProducers(long idleSinceMillis) implements LaneCommand {
        static final byte TYPE = 6;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return Long.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            out.putLong(idleSinceMillis);
        }
    }

    record EndTransaction(TransactionMarker marker, List<PartitionId> partitions) implements LaneCommand {
        static final byte TYPE = 7;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return TransactionMarker.BYTES + Integer.BYTES + partitions.size() * PartitionId.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            marker.writeTo(out);
            out.putInt(partitions.size());
            partitions.forEach(partition -> partition.writeTo(out));
        }
    }

    /** Closes a partition's active segment. */
    record Roll(PartitionId partition) implements LaneCommand {
        static final byte TYPE = 8;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
        }
    }

    record Compact(PartitionId partition, CompactionStep step) implements LaneCommand {
        static final byte TYPE = 9;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + step.encodedBytes();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
            step.writeTo(out);
        }
    }

    /** The archive has the segment, under the name that this term gives it. */
    record Uploaded(PartitionId partition, long baseOffset, long contentHash, int term) implements LaneCommand {
        static final byte TYPE = 10;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + 2 * Long.BYTES + Integer.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
            out.putLong(baseOffset).putLong(contentHash).putInt(term);
        }
    }

    record Move(PartitionId partition, MoveStep step) implements LaneCommand {
        static final byte TYPE = 13;
        /** A full disk must be able to refuse it by its first byte. */
        static final byte WITH_RECORDS = 14;

        @Override
        public byte type() {
            return step instanceof MoveStep.AddBatches ? WITH_RECORDS : TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + 1 + step.bodyBytes();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            partition.writeTo(out);
            step.writeBody(out.put(step.code()));
        }
    }

    record Share(PartitionId partition, String groupId, ShareStep step) implements LaneCommand {
        static final byte TYPE = 15;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return PartitionId.BYTES + Integer.BYTES + groupId.getBytes(UTF_8).length + step.encodedBytes();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            byte[] name = groupId.getBytes(UTF_8);
            partition.writeTo(out);
            step.writeTo(out.putInt(name.length).put(name));
        }
    }

    /** Lowers the lane's time to the command's own, which nothing else does. */
    record SetTimeBack() implements LaneCommand {
        static final byte TYPE = 11;

        @Override
        public byte type() {
            return TYPE;
        }

        @Override
        public int bodyBytes() {
            return 0;
        }

        @Override
        public void writeBody(ByteBuffer out) {}
    }
}
