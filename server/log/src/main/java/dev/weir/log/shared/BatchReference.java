package dev.weir.log.shared;

import dev.weir.log.disk.Checksums;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Says that a batch of a segment lies in a shared file. The journal has it as it was sent, without its offset and its epoch.
 * Once the shared file is gone, the batch is in the segment's own file.
 *
 * @param position in the segment's file
 */
public record BatchReference(
        int position, int length, long fileId, int positionInFile, long baseOffset, int leaderEpoch) {
    static final int BYTES = 36;
    /** Of a batch: its base offset, its length and its leader epoch. */
    static final int PREFIX_BYTES = 16;

    private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

    long end() {
        return (long) position + length;
    }

    ByteBuffer prefix() {
        return ByteBuffer.allocate(PREFIX_BYTES)
                .putLong(baseOffset)
                .putInt(length - Long.BYTES - Integer.BYTES)
                .putInt(leaderEpoch)
                .flip();
    }

    void writeTo(ByteBuffer out) {
        int start = out.position();
        out.putInt(position)
                .putInt(length)
                .putLong(fileId)
                .putInt(positionInFile)
                .putLong(baseOffset)
                .putInt(leaderEpoch);
        out.putInt(Checksums.of(out, start, CHECKED_BYTES));
    }

    /** Null if it is torn, damaged or erased. */
    static @Nullable BatchReference readFrom(ByteBuffer in, int at) {
        return in.getInt(at + CHECKED_BYTES) != Checksums.of(in, at, CHECKED_BYTES)
                ? null
                : new BatchReference(
                        in.getInt(at),
                        in.getInt(at + 4),
                        in.getLong(at + 8),
                        in.getInt(at + 16),
                        in.getLong(at + 20),
                        in.getInt(at + 28));
    }
}
