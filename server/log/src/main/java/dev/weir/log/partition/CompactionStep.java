package dev.weir.log.partition;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * How far a pass has come, and the segment that it wrote on the way.
 *
 * @param reachedOffset the scope has been applied to everything below it
 * @param keptExpiring whether a tombstone or marker survived its first pass in this step
 * @param replacement the record of a segment whose files are synced; null if nothing had to be rewritten
 */
public record CompactionStep(
        CompactionScope scope,
        long reachedOffset,
        boolean keptExpiring,
        @Nullable ByteBuffer replacement) {

    public static CompactionStep readFrom(ByteBuffer in) {
        var scope = new CompactionScope(in.getLong(), in.getLong(), in.getLong(), in.getLong());
        return new CompactionStep(scope, in.getLong(), in.get() != 0, in.hasRemaining() ? in.slice() : null);
    }

    public int encodedBytes() {
        return 5 * Long.BYTES + 1 + (replacement == null ? 0 : replacement.remaining());
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(scope.startOffset())
                .putLong(scope.keysFrom())
                .putLong(scope.keysTo())
                .putLong(scope.horizon());
        out.putLong(reachedOffset).put((byte) (keptExpiring ? 1 : 0));
        if (replacement != null) {
            out.put(replacement.duplicate());
        }
    }
}
