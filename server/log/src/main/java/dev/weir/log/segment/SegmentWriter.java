package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.DiskSpace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes a whole segment from the batches that are left of others. No lane knows of it until a command names it.
 * Closing it unfinished deletes its files. Blocks.
 */
public final class SegmentWriter implements Closeable {
    private static final int DATA_BUFFER_BYTES = 128 * 1024;
    private static final int INDEX_BUFFER_BYTES = 16 * 1024;

    private final SegmentStore store;
    private final Disk disk;
    private final DiskSpace space;
    private final Segment segment;
    private final Output data;
    private final Output index;
    private @Nullable Skipped skipped;
    private boolean finished;

    SegmentWriter(SegmentStore store, DiskSpace space, SegmentName name) {
        this.store = store;
        this.space = space;
        disk = store.disk();
        segment = new Segment(store, name);
        data = new Output(segment.data, DATA_BUFFER_BYTES);
        index = new Output(segment.index, INDEX_BUFFER_BYTES);
    }

    /** With the file's header, and room for the batch that may have to end the segment. */
    public long sizeInBytes() {
        return segment.extent().dataBytes() + (skipped == null ? 0L : BatchHeader.BYTES);
    }

    /** The batch must be whole in its buffer. */
    public void add(BatchHeader batch, long appendMillis) throws IOException {
        // The time is already up to a step early, so the batch cannot share a row with an even earlier one.
        IndexRow row = segment.count(batch, appendMillis, 1);
        if (row != null) {
            row.writeTo(index.withRoomFor(IndexRow.BYTES));
        }
        data.add(batch.bytes().slice(batch.start(), batch.sizeInBytes()));
        skipped = null;
    }

    /** Notes a batch of which nothing is left. */
    public void skip(BatchHeader batch, long appendMillis) {
        skipped = new Skipped(batch.lastOffset(), batch.leaderEpoch(), appendMillis);
    }

    /** Makes the files durable, and returns the segment's record. */
    public ByteBuffer finish(long lastAppendMillis) throws IOException {
        if (skipped != null) {
            // A reader of the last offsets needs a batch that takes it past them.
            add(BatchHeader.empty(skipped.lastOffset(), skipped.leaderEpoch()), skipped.appendMillis());
        }
        data.sync();
        index.sync();
        disk.syncDirectory(store.directory());
        segment.sealAt(lastAppendMillis);
        ByteBuffer record = ByteBuffer.allocate(Segment.ENCODED_BYTES);
        segment.writeTo(record);
        finished = true;
        return record.flip();
    }

    @Override
    public void close() throws IOException {
        try (data;
                index) {
            if (!finished) {
                store.deleteFilesOf(segment);
            }
        } finally {
            space.measure();
        }
    }

    private record Skipped(long lastOffset, int leaderEpoch, long appendMillis) {}

    private final class Output implements Closeable {
        private final SegmentFile name;
        private final ByteBuffer buffer;
        private @Nullable DiskFile file;
        private long position;

        Output(SegmentFile name, int bufferBytes) {
            this.name = name;
            buffer = ByteBuffer.allocate(bufferBytes).put(name.kind.header());
        }

        void add(ByteBuffer bytes) throws IOException {
            while (bytes.hasRemaining()) {
                int length = Math.min(bytes.remaining(), withRoomFor(1).remaining());
                buffer.put(bytes.slice(bytes.position(), length));
                bytes.position(bytes.position() + length);
            }
        }

        ByteBuffer withRoomFor(int bytes) throws IOException {
            if (buffer.remaining() < bytes) {
                drain();
            }
            return buffer;
        }

        void sync() throws IOException {
            drain().sync();
        }

        private DiskFile drain() throws IOException {
            if (file == null) {
                file = disk.openOrCreate(name.path());
                file.truncate(0);
            }
            int length = buffer.flip().remaining();
            if (!space.tryBorrow(length)) {
                throw new IOException("the disk has no room for " + name.path());
            }
            try {
                file.write(buffer, position);
            } finally {
                space.spend(length);
            }
            position += length;
            buffer.clear();
            return file;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
