package dev.weir.log.partition;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.partition.Residence.Phase;
import dev.weir.log.segment.Segment;
import java.nio.ByteBuffer;
import java.util.List;

/** What a lane's leader proposes for a partition that moves. A step that no longer fits the partition does nothing. */
public sealed interface MoveStep {
    byte code();

    int bodyBytes();

    void writeBody(ByteBuffer out);

    void applyTo(PartitionLog partition, Entry entry);

    /** Of the step's journal entry. */
    record Entry(long index, int term, long laneMillis) {}

    static MoveStep read(ByteBuffer in) throws NewerFormatException {
        byte code = in.get();
        return switch (code) {
            case Freeze.CODE -> new Freeze(in.getLong());
            case Restart.CODE -> new Restart();
            case AddBatches.CODE ->
                new AddBatches(CopyPosition.readFrom(in), in.getLong(), in.getLong(), in.getInt(), in.slice());
            case AddObject.CODE -> new AddObject(CopyPosition.readFrom(in), in.getLong(), in.getInt(), in.slice());
            case Finish.CODE -> new Finish(in.getLong(), in.slice());
            default -> throw new NewerFormatException("the journal has a step of a move of kind " + code);
        };
    }

    /** Drops the segments that the original no longer has, and adds the next. */
    private static void extend(PartitionLog partition, long keepFrom, Segment last) {
        List<Segment> segments = partition.segments;
        if (segments.isEmpty() || !segments.get(segments.size() - 1).equals(last)) {
            segments.add(last);
        }
        while (segments.get(0).baseOffset() < keepFrom) {
            partition.store.retire(segments.remove(0));
        }
        partition.span(segments.get(0).baseOffset(), last.endOffset());
    }

    /** The one step of the lane that the partition leaves. */
    record Freeze(long attempt) implements MoveStep {
        static final byte CODE = 1;

        @Override
        public byte code() {
            return CODE;
        }

        @Override
        public int bodyBytes() {
            return Long.BYTES;
        }

        @Override
        public void writeBody(ByteBuffer out) {
            out.putLong(attempt);
        }

        @Override
        public void applyTo(PartitionLog partition, Entry entry) {
            Residence now = partition.residence();
            if (now.phase() == Phase.LEAVING && now.attempt() == attempt) {
                partition.reside(now.in(Phase.FROZEN));
            }
        }
    }

    /** For a copy that no longer matches its original. */
    record Restart() implements MoveStep {
        static final byte CODE = 2;

        @Override
        public byte code() {
            return CODE;
        }

        @Override
        public int bodyBytes() {
            return 0;
        }

        @Override
        public void writeBody(ByteBuffer out) {}

        @Override
        public void applyTo(PartitionLog partition, Entry entry) {
            if (partition.residence().phase() == Phase.ARRIVING) {
                partition.beginStay(entry.index());
            }
        }
    }

    /**
     * The next batches of the original.
     *
     * @param keepFrom where the original's first segment begins
     * @param batches of one segment, each after its append time
     */
    record AddBatches(CopyPosition after, long keepFrom, long baseOffset, int generation, ByteBuffer batches)
            implements MoveStep {
        static final byte CODE = 3;

        @Override
        public byte code() {
            return CODE;
        }

        @Override
        public int bodyBytes() {
            return CopyPosition.BYTES + 2 * Long.BYTES + Integer.BYTES + batches.remaining();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            after.writeTo(out);
            out.putLong(keepFrom).putLong(baseOffset).putInt(generation).put(batches.duplicate());
        }

        @Override
        public void applyTo(PartitionLog partition, Entry entry) {
            if (!after.isEndOf(partition)) {
                return;
            }
            Segment segment = after.baseOffset() == baseOffset
                    ? partition.segments.get(partition.segments.size() - 1)
                    : partition.store.create(partition.stay(), baseOffset, generation);
            for (int at = batches.position(); at < batches.limit(); ) {
                BatchHeader batch = new BatchHeader(batches, at + Long.BYTES);
                segment.append(batch, batch.records(), batches.getLong(at), null);
                at += Long.BYTES + batch.sizeInBytes();
            }
            if (generation > 0) {
                partition.copiedWithGaps = segment;
                partition.store.flushSoon();
            }
            extend(partition, keepFrom, segment);
        }
    }

    /** The record of an uploaded segment, whose object has been copied in this term. */
    record AddObject(CopyPosition after, long keepFrom, int term, ByteBuffer segment) implements MoveStep {
        static final byte CODE = 4;

        @Override
        public byte code() {
            return CODE;
        }

        @Override
        public int bodyBytes() {
            return CopyPosition.BYTES + Long.BYTES + Integer.BYTES + segment.remaining();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            after.writeTo(out);
            out.putLong(keepFrom).putInt(term).put(segment.duplicate());
        }

        @Override
        public void applyTo(PartitionLog partition, Entry entry) {
            // A later term may have swept the object away.
            if (after.isEndOf(partition) && term == entry.term()) {
                Segment added = partition.store.restore(partition.stay(), segment.duplicate());
                added.keepOnlyAsObjectOf(term);
                extend(partition, keepFrom, added);
            }
        }
    }

    /** Gives the copy the {@link FrozenState} of its original, if it has the very same batches. */
    record Finish(long attempt, ByteBuffer state) implements MoveStep {
        static final byte CODE = 5;

        @Override
        public byte code() {
            return CODE;
        }

        @Override
        public int bodyBytes() {
            return Long.BYTES + state.remaining();
        }

        @Override
        public void writeBody(ByteBuffer out) {
            out.putLong(attempt).put(state.duplicate());
        }

        @Override
        public void applyTo(PartitionLog partition, Entry entry) {
            Residence now = partition.residence();
            if (now.phase() == Phase.ARRIVING
                    && now.attempt() == attempt
                    && FrozenState.restore(partition, state.duplicate())) {
                // The two lanes' clocks differ a little.
                partition.setTimeBack(entry.laneMillis());
                partition.reside(now.in(Phase.ARRIVED));
            }
        }
    }
}
