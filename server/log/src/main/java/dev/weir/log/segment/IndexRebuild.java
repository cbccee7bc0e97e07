package dev.weir.log.segment;

import static java.util.Objects.requireNonNull;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.record.internal.RecordBatch;

/**
 * Writes the bad or missing rows of an index anew from its sound segment. The index keeps its number of rows, which
 * checkpoints, replicas and objects rely on. A lost append time is estimated from the batch's timestamp, within the times
 * that are known on either side. Blocks.
 */
final class IndexRebuild {
    private static final int BUFFER_ROWS = 2048;

    private final long baseOffset;
    private final SegmentExtent extent;
    private final SegmentCheck data;
    private final SegmentCheck oldRows;
    private final DiskFile index;
    private final ByteBuffer newRows = ByteBuffer.allocate(BUFFER_ROWS * IndexRow.BYTES);
    private int position = FileKind.HEADER_BYTES;
    private long maxTimestampBefore = RecordBatch.NO_TIMESTAMP;
    private int recordsBefore;

    IndexRebuild(SegmentAudit audit, DiskFile data, DiskFile index) {
        Segment segment = audit.segment;
        baseOffset = segment.baseOffset();
        extent = audit.extent;
        this.data = new SegmentCheck(segment.data.path(), data, position, extent.dataBytes());
        this.oldRows = new SegmentCheck(segment.index.path(), index, position, audit.lengthOf(segment.index));
        this.index = index;
    }

    void run(long firstAppendMillis, long lastAppendMillis) throws IOException {
        index.write(FileKind.INDEX.header(), 0);
        IndexRow before = oldRows.rowAt(IndexRow.positionOf(0));
        if (before == null) {
            before = rowAtOrBefore(position, firstAppendMillis, firstAppendMillis);
            add(before, 0, true);
        }
        int numberBefore = 0;
        for (int number = 1; number <= extent.indexRows(); number++) {
            IndexRow sound = number < extent.indexRows()
                    ? oldRows.rowAt(IndexRow.positionOf(number))
                    : new IndexRow(0, extent.dataBytes(), 0, lastAppendMillis, 0);
            if (sound != null) {
                fillBetween(before, numberBefore, sound, number);
                before = sound;
                numberBefore = number;
            }
        }
        index.sync();
    }

    /** Spreads the rows evenly over the bytes, so that they lie no further apart than the lost ones did on average. */
    private void fillBetween(IndexRow from, int fromNumber, IndexRow to, int toNumber) throws IOException {
        long bytes = (long) to.position() - from.position();
        long earliestMillis = from.appendMillis();
        for (int number = fromNumber + 1; number < toNumber; number++) {
            long target = from.position() + bytes * (number - fromNumber) / (toNumber - fromNumber);
            IndexRow row = rowAtOrBefore(target, earliestMillis, to.appendMillis());
            earliestMillis = row.appendMillis();
            add(row, number, number == toNumber - 1);
        }
    }

    private IndexRow rowAtOrBefore(long target, long earliestMillis, long latestMillis) throws IOException {
        BatchHeader batch = requireNonNull(data.headerAt(position));
        while (position + batch.sizeInBytes() <= target) {
            position += batch.sizeInBytes();
            maxTimestampBefore = Math.max(maxTimestampBefore, batch.maxTimestamp());
            recordsBefore += batch.isControl() ? 0 : batch.recordCount();
            batch = requireNonNull(data.headerAt(position));
        }
        long appendMillis = Math.max(earliestMillis, Math.min(latestMillis, batch.maxTimestamp()));
        return new IndexRow(
                (int) (batch.baseOffset() - baseOffset), position, maxTimestampBefore, appendMillis, recordsBefore);
    }

    private void add(IndexRow row, int number, boolean endsRun) throws IOException {
        row.writeTo(newRows);
        if (endsRun || !newRows.hasRemaining()) {
            long start = IndexRow.positionOf(number + 1) - newRows.position();
            index.write(newRows.flip(), start);
            newRows.clear();
        }
    }
}
