package dev.weir.log.segment;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import dev.weir.log.disk.FilePlace;
import dev.weir.log.shared.BatchReference;
import dev.weir.log.shared.SharedFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One round of background work on a lane's segment files: deletes the dead ones, then writes what was gathered. */
final class SegmentFlush {
    /** From this size a batch is written straight from the tail buffer; smaller ones are joined first. */
    private static final int DIRECT_WRITE_BYTES = 32 * 1024;

    /** Generously, how much later than its time a segment may be deleted. */
    private static final int SWEEP_SECONDS = 10;

    final List<Segment> dead;
    final List<Item> items;
    final long endAddress;
    private final FileCache files;
    private final SharedFiles shared;
    private final long tick;
    private final TailBuffer.Chunks tail;
    private final ByteBuffer scratch;

    final List<Item> written = new ArrayList<>();
    final List<Segment> undeleted = new ArrayList<>();

    @Nullable
    IOException failure;

    SegmentFlush(
            FileCache files,
            SharedFiles shared,
            long tick,
            List<Segment> dead,
            List<Item> items,
            TailBuffer tail,
            ByteBuffer scratch) {
        this.files = files;
        this.shared = shared;
        this.tick = tick;
        this.dead = dead;
        this.items = items;
        this.tail = tail.chunks();
        this.endAddress = tail.endAddress();
        this.scratch = scratch;
    }

    /** Goes on after a failure, since on a full disk the other files may still have room in their last block. */
    void run() {
        for (Segment segment : dead) {
            try {
                // Those beside it that have the same retention go within about the time that it took to fill.
                long fillSeconds = (segment.lastAppendMillis() - segment.firstAppendMillis()) / 1000;
                shared.delete(
                        segment.data.path(),
                        tick + fillSeconds + SWEEP_SECONDS,
                        !segment.expired,
                        () -> files.remove(segment.data));
                if (!segment.isLocal()) {
                    // After power loss, records without their index would be taken for damage and not for an eviction.
                    files.syncDirectoryOf(segment.data);
                }
                files.remove(segment.index);
            } catch (IOException cause) {
                undeleted.add(segment);
                failure = cause;
            }
        }
        for (Item item : items) {
            try {
                writeBatches(item);
                writeRows(item);
                written.add(item);
            } catch (IOException cause) {
                failure = cause;
            }
        }
    }

    private void writeBatches(Item item) throws IOException {
        UnflushedBatches unflushed = item.unflushed();
        List<BatchReference> references = new ArrayList<>();
        for (int batch = 0, position = item.from().dataBytes();
                batch < unflushed.count();
                position += unflushed.size(batch++)) {
            FilePlace place = unflushed.place(batch);
            if (place != null && shared.share(place)) {
                BatchHeader header = new BatchHeader(ByteBuffer.allocate(BatchHeader.BYTES), 0);
                tail.copy(unflushed.address(batch), BatchHeader.BYTES, header.bytes());
                references.add(new BatchReference(
                        position,
                        unflushed.size(batch),
                        place.fileId(),
                        place.position(),
                        header.baseOffset(),
                        header.leaderEpoch()));
            }
        }
        try (FileCache.Lease lease = files.leaseOrCreate(item.segment().data)) {
            if (references.isEmpty()) {
                copyAllBut(references, item, lease.handle());
            } else {
                shared.refer(
                        item.segment().data.path(),
                        references,
                        () -> copyAllBut(references, item, lease.handle()),
                        item.to().dataBytes());
            }
        }
    }

    private void copyAllBut(List<BatchReference> references, Item item, DiskFile file) throws IOException {
        Output out = new Output(file, FileKind.SEGMENT, item.from().dataBytes());
        UnflushedBatches unflushed = item.unflushed();
        int skipped = 0;
        for (int batch = 0, position = item.from().dataBytes();
                batch < unflushed.count();
                position += unflushed.size(batch++)) {
            if (skipped < references.size() && references.get(skipped).position() == position) {
                skipped++;
                out.skip(unflushed.size(batch));
                continue;
            }
            for (int done = 0; done < unflushed.size(batch); ) {
                ByteBuffer part = tail.contiguous(unflushed.address(batch) + done, unflushed.size(batch) - done);
                done += part.remaining();
                out.add(part);
            }
        }
        out.drain();
    }

    private void writeRows(Item item) throws IOException {
        if (item.to().indexRows() > item.from().indexRows()) {
            try (FileCache.Lease lease = files.leaseOrCreate(item.segment().index)) {
                long position = IndexRow.positionOf(item.from().indexRows());
                Output out = new Output(lease.handle(), FileKind.INDEX, position);
                out.add(item.unflushed().rows());
                out.drain();
            }
        }
    }

    /** What takes one segment's files from one extent to the next. */
    record Item(Segment segment, SegmentExtent from, SegmentExtent to, UnflushedBatches unflushed) {}

    private final class Output {
        private final DiskFile file;
        private long position;

        Output(DiskFile file, FileKind kind, long position) {
            this.file = file;
            this.position = position;
            scratch.clear();
            if (position == FileKind.HEADER_BYTES) {
                scratch.put(kind.header());
                this.position = 0;
            }
        }

        void add(ByteBuffer bytes) throws IOException {
            if (bytes.remaining() >= DIRECT_WRITE_BYTES) {
                drain();
                write(bytes);
            } else {
                if (bytes.remaining() > scratch.remaining()) {
                    drain();
                }
                scratch.put(bytes);
            }
        }

        void skip(int bytes) throws IOException {
            drain();
            position += bytes;
        }

        void drain() throws IOException {
            if (scratch.position() > 0) {
                write(scratch.flip());
            }
            scratch.clear();
        }

        private void write(ByteBuffer bytes) throws IOException {
            long at = position;
            position += bytes.remaining();
            file.write(bytes, at);
        }
    }
}
