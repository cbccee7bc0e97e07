package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import java.nio.ByteBuffer;

/**
 * How far the copy of a partition has come. The last three describe its last segment.
 *
 * @param baseOffset -1 while it has none
 */
public record CopyPosition(long stay, long endOffset, long baseOffset, int generation, int segmentBytes) {
    public static final int BYTES = 3 * Long.BYTES + 2 * Integer.BYTES;

    public static CopyPosition of(PartitionLog copy) {
        long stay = copy.stay().number();
        if (copy.segments.isEmpty()) {
            return new CopyPosition(stay, 0, -1, 0, 0);
        }
        Segment last = copy.segments.get(copy.segments.size() - 1);
        return new CopyPosition(stay, last.endOffset(), last.baseOffset(), last.generation(), last.sizeInBytes());
    }

    public boolean isEmpty() {
        return baseOffset < 0;
    }

    boolean isEndOf(PartitionLog copy) {
        return copy.residence().phase() == Residence.Phase.ARRIVING && equals(of(copy));
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(stay)
                .putLong(endOffset)
                .putLong(baseOffset)
                .putInt(generation)
                .putInt(segmentBytes);
    }

    public static CopyPosition readFrom(ByteBuffer in) {
        return new CopyPosition(in.getLong(), in.getLong(), in.getLong(), in.getInt(), in.getInt());
    }
}
