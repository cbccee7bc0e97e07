package dev.weir.log.segment;

import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.FileKind;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One row of a segment's index, which describes the start of one batch. No column ever decreases, so the one file
 * serves as offset index, timestamp index and append-time index.
 *
 * @param offsetDelta the batch's base offset, less the segment's
 * @param maxTimestampBefore the largest record timestamp in the segment's earlier batches
 * @param appendMillis when the batch was appended; those up to the next row followed within {@link #TIME_STEP_MILLIS}
 * @param recordsBefore the number of data records in the segment's earlier batches
 */
record IndexRow(int offsetDelta, int position, long maxTimestampBefore, long appendMillis, int recordsBefore) {
    static final int BYTES = 32;

    /** A batch gets a row if it starts this far after the last row's, or this much later. */
    static final int BYTE_STEP = 8 * 1024;

    static final int TIME_STEP_MILLIS = 100;

    private static final int CRC_AT = BYTES - Integer.BYTES;

    static long positionOf(int row) {
        return FileKind.HEADER_BYTES + (long) row * BYTES;
    }

    void writeTo(ByteBuffer out) {
        int start = out.position();
        out.putInt(offsetDelta)
                .putInt(position)
                .putLong(maxTimestampBefore)
                .putLong(appendMillis)
                .putInt(recordsBefore);
        out.putInt(Checksums.of(out, start, CRC_AT));
    }

    /** Returns null if the row fails its checksum. */
    static @Nullable IndexRow readFrom(ByteBuffer in, int start) {
        if (in.getInt(start + CRC_AT) != Checksums.of(in, start, CRC_AT)) {
            return null;
        }
        return new IndexRow(
                in.getInt(start),
                in.getInt(start + 4),
                in.getLong(start + 8),
                in.getLong(start + 16),
                in.getInt(start + 24));
    }
}
