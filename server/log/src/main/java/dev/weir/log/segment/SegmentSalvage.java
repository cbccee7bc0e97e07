package dev.weir.log.segment;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the sound batches in whatever segment files a lane's directory has, also those that no checkpoint names. Blocks. */
public final class SegmentSalvage {
    /** How much later than its given time a batch may have been appended. */
    public static final int TIME_STEP_MILLIS = IndexRow.TIME_STEP_MILLIS;

    private final SegmentStore store;
    private final Map<PartitionId, List<SegmentName>> stored = new LinkedHashMap<>();
    private final Map<PartitionId, Integer> generations = new HashMap<>();
    private final Set<SegmentName> damaged = new LinkedHashSet<>();

    private final Set<SegmentName> written = new HashSet<>();

    public SegmentSalvage(SegmentStore store) throws IOException {
        this.store = store;
        store.disk().list(store.directory()).keySet().stream()
                .filter(file -> file.endsWith(".log"))
                .flatMap(file -> Stream.ofNullable(SegmentName.parse(file)))
                // Of two that begin at one offset, the later generation has replaced the other.
                .sorted(Comparator.comparingLong(SegmentName::baseOffset).thenComparingInt(name -> -name.generation()))
                .forEach(name -> {
                    stored.computeIfAbsent(name.partition(), unused -> new ArrayList<>())
                            .add(name);
                    generations.merge(name.partition(), name.generation(), Math::max);
                });
    }

    public Set<PartitionId> partitions() {
        return stored.keySet();
    }

    /** For a new segment: one that no file has had, and that is above the given one. */
    public int nextGeneration(Stay stay, long baseOffset, int above) {
        PartitionId partition = stay.partition();
        int next = Math.max(above, generations.getOrDefault(partition, 0)) + 1;
        generations.put(partition, next);
        written.add(new SegmentName(stay, baseOffset, next));
        return next;
    }

    /** Has the segment's files counted among the damaged ones. */
    public void markDamaged(Segment segment) {
        damaged.add(segment.data.name);
    }

    /** Whether this repair has written it. */
    public boolean isNew(Segment segment) {
        return written.contains(segment.data.name);
    }

    /** Some of them may not exist. A file whose torn end lies past its segment's is still in use. */
    public List<Path> damagedFilesApartFrom(List<Segment> live) {
        Set<SegmentName> inUse = live.stream()
                .filter(Segment::isLocal)
                .map(segment -> segment.data.name)
                .collect(Collectors.toSet());
        return damaged.stream()
                .filter(name -> !inUse.contains(name))
                .flatMap(name -> Stream.of(pathOf(name, FileKind.SEGMENT), pathOf(name, FileKind.INDEX)))
                .toList();
    }

    private Path pathOf(SegmentName name, FileKind kind) {
        return store.directory().resolve(name.fileName(kind));
    }

    /** Visits the segment's offsets below the end. If its file is gone, compaction may have put them into another. */
    public void scan(Segment segment, long endOffset, Visitor visitor) throws IOException {
        SegmentName own = segment.data.name;
        Scan scan = new Scan(segment.baseOffset(), endOffset, visitor);
        if (stored.getOrDefault(own.partition(), List.of()).contains(own)) {
            scan.read(own, endOffset);
        } else {
            scan.readAll(own.partition());
        }
        scan.loseUpTo(endOffset);
    }

    /** Visits what the files have from the one offset to the other, for as long as the visitor asks for more. */
    public void scanFrom(PartitionId partition, long offset, long endOffset, Visitor visitor) throws IOException {
        new Scan(offset, endOffset, visitor).readAll(partition);
    }

    /** Takes batches and gaps by rising offset. */
    public interface Visitor {
        /**
         * Returns whether it wants the next.
         *
         * @param batch whole, on the heap, and with its offset put right if that is known
         * @param appendMillis from the nearest sound index row before it, or 0 if there is none
         */
        boolean batch(BatchHeader batch, long appendMillis) throws IOException;

        void lost(long fromOffset, long toOffset) throws IOException;
    }

    private final class Scan {
        private final Visitor visitor;
        private long nextOffset;
        private long endOffset;

        Scan(long fromOffset, long endOffset, Visitor visitor) {
            nextOffset = fromOffset;
            this.endOffset = endOffset;
            this.visitor = visitor;
        }

        void readAll(PartitionId partition) throws IOException {
            List<SegmentName> names = stored.getOrDefault(partition, List.of());
            long firstBase = names.stream()
                    .mapToLong(SegmentName::baseOffset)
                    .filter(base -> base <= nextOffset)
                    .max()
                    .orElse(0);
            for (SegmentName name : names) {
                if (name.baseOffset() >= firstBase && name.baseOffset() < endOffset) {
                    read(name, Long.MAX_VALUE);
                }
            }
        }

        void loseUpTo(long offset) throws IOException {
            if (offset > nextOffset) {
                visitor.lost(nextOffset, offset);
                nextOffset = offset;
            }
        }

        /** No checksum covers a batch's offset, so each is taken from the batch before or the index, or held against them. */
        void read(SegmentName name, long fileEndOffset) throws IOException {
            Path path = pathOf(name, FileKind.SEGMENT);
            try (DiskFile file = store.disk().open(path);
                    Rows rows = new Rows(name)) {
                long size = file.size();
                SegmentCheck check = new SegmentCheck(path, file, 0, size);
                long following = name.baseOffset();
                boolean adjacent = true;
                for (long position = FileKind.HEADER_BYTES; position < size && nextOffset < endOffset; ) {
                    BatchHeader header = check.headerAt(position);
                    long offset = header == null
                            ? -1
                            : adjacent && name.generation() == 0
                                    ? following
                                    : rows.offsetAt(position, header.baseOffset());
                    if (header == null
                            || offset < following
                            || offset >= rows.offsetAfter(position, fileEndOffset) - header.lastOffsetDelta()
                            || check.soundHeaderAt(position) == null) {
                        damaged.add(name);
                        // Its length is tried first, since a record's value could look like a batch.
                        boolean lengthHolds = adjacent
                                && header != null
                                && check.soundHeaderAt(position + header.sizeInBytes()) != null;
                        position += lengthHolds ? requireNonNull(header).sizeInBytes() : 1;
                        adjacent = false;
                        continue;
                    }
                    if (offset >= nextOffset) {
                        // Compaction leaves gaps, but only within a file.
                        loseUpTo(Math.min(adjacent ? following : offset, endOffset));
                        deliver(file, position, header, offset, rows.appendMillis);
                    }
                    following = offset + header.lastOffsetDelta() + 1;
                    position += header.sizeInBytes();
                    adjacent = true;
                }
            }
        }

        private void deliver(DiskFile file, long position, BatchHeader header, long offset, long appendMillis)
                throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(header.sizeInBytes());
            file.read(bytes, position);
            BatchHeader batch = new BatchHeader(bytes.flip(), 0);
            batch.place(offset, header.leaderEpoch());
            if (batch.lastOffset() < endOffset && visitor.batch(batch, appendMillis)) {
                nextOffset = batch.lastOffset() + 1;
            } else {
                endOffset = nextOffset;
            }
        }
    }

    /** The sound rows of an index, which may be missing. Positions must be asked for in rising order. */
    private final class Rows implements Closeable {
        private final long baseOffset;
        private final @Nullable DiskFile file;
        private final @Nullable SegmentCheck check;
        private final long size;
        private long readPosition = FileKind.HEADER_BYTES;
        private @Nullable IndexRow next;
        long appendMillis;

        Rows(SegmentName name) throws IOException {
            baseOffset = name.baseOffset();
            Path path = pathOf(name, FileKind.INDEX);
            file = openIfExists(path);
            size = file == null ? 0 : file.size();
            check = file == null ? null : new SegmentCheck(path, file, 0, size);
        }

        private @Nullable DiskFile openIfExists(Path path) throws IOException {
            try {
                return store.disk().open(path);
            } catch (NoSuchFileException missing) {
                return null;
            }
        }

        long offsetAt(long position, long otherwise) throws IOException {
            IndexRow row = firstFrom(position);
            return row != null && row.position() == position ? baseOffset + row.offsetDelta() : otherwise;
        }

        long offsetAfter(long position, long atMost) throws IOException {
            IndexRow row = firstFrom(position + 1);
            return row == null ? atMost : Math.min(atMost, baseOffset + row.offsetDelta());
        }

        private @Nullable IndexRow firstFrom(long position) throws IOException {
            while (next == null || next.position() < position) {
                appendMillis = next == null ? appendMillis : next.appendMillis();
                next = null;
                if (check == null || readPosition >= size) {
                    break;
                }
                next = check.rowAt(readPosition);
                readPosition += IndexRow.BYTES;
            }
            return next;
        }

        @Override
        public void close() throws IOException {
            if (file != null) {
                file.close();
            }
        }
    }
}
