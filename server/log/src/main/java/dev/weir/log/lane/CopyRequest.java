package dev.weir.log.lane;

import dev.weir.log.PartitionId;
import dev.weir.log.partition.CopyPosition;
import java.nio.ByteBuffer;

/**
 * Asks a partition's lane for what follows the end of its copy.
 *
 * @param takesObject whether a segment that is only in the store may be answered with its object
 * @param freezes whether the copy is so nearly whole that the partition should stop serving
 */
public record CopyRequest(
        PartitionId partition, long attempt, CopyPosition position, boolean takesObject, boolean freezes) {
    public ByteBuffer encode() {
        ByteBuffer out = ByteBuffer.allocate(PartitionId.BYTES + Long.BYTES + CopyPosition.BYTES + 2);
        partition.writeTo(out);
        position.writeTo(out.putLong(attempt));
        return out.put((byte) (takesObject ? 1 : 0))
                .put((byte) (freezes ? 1 : 0))
                .flip();
    }

    public static CopyRequest decode(ByteBuffer in) {
        return new CopyRequest(
                PartitionId.readFrom(in), in.getLong(), CopyPosition.readFrom(in), in.get() != 0, in.get() != 0);
    }
}
