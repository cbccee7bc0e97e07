package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import dev.weir.log.transaction.AbortedIndex;
import dev.weir.log.transaction.AbortedTransaction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** All of a frozen partition but its batches, in the form in which it goes to another lane. */
public final class FrozenState {
    private static final int ABORTED_BYTES = 6 * Long.BYTES;

    private FrozenState() {}

    /** The other lane does not know what this one's clock has been through, so each segment takes its age along. */
    public static ByteBuffer of(PartitionLog partition, LaneTime time) {
        List<AbortedTransaction> aborted = partition.aborted().except(AbortedIndex.EMPTY);
        ByteBuffer out = ByteBuffer.allocate(2 * Long.BYTES
                + 2 * Integer.BYTES
                + partition.segments.size() * (Segment.ENCODED_BYTES + Long.BYTES)
                + partition.historyBytes()
                + aborted.size() * ABORTED_BYTES
                + partition.shares().encodedBytes());
        out.putLong(partition.startOffset()).putLong(partition.endOffset()).putInt(partition.segments.size());
        for (Segment segment : partition.segments) {
            segment.writeTo(out);
            out.putLong(time.agingSince(segment.lastAppendMillis()));
        }
        partition.writeHistoryTo(out);
        out.putInt(aborted.size());
        aborted.forEach(transaction -> out.putLong(transaction.markerOffset()).put(transaction.encode()));
        partition.shares().writeTo(out);
        return out.flip();
    }

    /** Returns false, having changed nothing, unless the copy ends with the original's segments. */
    static boolean restore(PartitionLog copy, ByteBuffer in) {
        long startOffset = in.getLong();
        long endOffset = in.getLong();
        int count = in.getInt();
        int deleted = copy.segments.size() - count;
        if (deleted < 0) {
            return false;
        }
        List<Runnable> completions = new ArrayList<>();
        for (Segment held : copy.segments.subList(deleted, deleted + count)) {
            Segment original = copy.store.restore(copy.stay(), in);
            long agingSinceMillis = in.getLong();
            if (!held.hasSameBatchesAs(original)) {
                return false;
            }
            completions.add(() -> held.completeAsCopyOf(original, agingSinceMillis));
        }
        completions.forEach(Runnable::run);
        copy.segments.subList(0, deleted).forEach(copy.store::retire);
        copy.segments.subList(0, deleted).clear();
        copy.span(startOffset, endOffset);
        copy.readHistoryFrom(in);
        List<AbortedTransaction> aborted = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            aborted.add(AbortedTransaction.decode(in.getLong(), in));
        }
        copy.restoreAborted(AbortedIndex.of(aborted));
        copy.shares().readFrom(in);
        return true;
    }
}
