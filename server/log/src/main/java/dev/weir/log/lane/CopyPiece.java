package dev.weir.log.lane;

import java.nio.ByteBuffer;

/**
 * The answer to a {@link CopyRequest}.
 *
 * @param original the stay in the lane that answers, which the name of an object needs
 * @param keepFrom where the partition's first segment begins
 * @param baseOffset of the segment that the batches are from, as is the generation
 * @param isNearEnd whether so little follows that clients could wait for it
 * @param localBytes the size of the whole partition on the disk
 * @param uploadedEnd where its last uploaded segment ends, or 0
 */
public record CopyPiece(
        Kind kind,
        int leaderEpoch,
        long original,
        long keepFrom,
        long baseOffset,
        int generation,
        boolean isNearEnd,
        long localBytes,
        long uploadedEnd,
        ByteBuffer body) {
    private static final int HEADER_BYTES = 2 + 2 * Integer.BYTES + 5 * Long.BYTES;

    /** The order gives the codes on the wire. */
    public enum Kind {
        /** The body has batches, each after its append time. */
        BATCHES,
        /** The body is the record of an uploaded segment. */
        OBJECT,
        /** Nothing follows for now. */
        CAUGHT_UP,
        /** Nothing will follow, and the body is the partition's state. */
        FROZEN,
        /** Compaction or a delete has taken the segment that the copy ends in. */
        DIVERGED
    }

    @SuppressWarnings("EnumOrdinal")
    public ByteBuffer encode() {
        return ByteBuffer.allocate(HEADER_BYTES + body.remaining())
                .put((byte) kind.ordinal())
                .putInt(leaderEpoch)
                .putLong(original)
                .putLong(keepFrom)
                .putLong(baseOffset)
                .putInt(generation)
                .put((byte) (isNearEnd ? 1 : 0))
                .putLong(localBytes)
                .putLong(uploadedEnd)
                .put(body.duplicate())
                .flip();
    }

    public static CopyPiece decode(ByteBuffer in) {
        return new CopyPiece(
                Kind.values()[in.get()],
                in.getInt(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt(),
                in.get() != 0,
                in.getLong(),
                in.getLong(),
                in.slice());
    }
}
