package dev.weir.log.segment;

import static java.util.Objects.requireNonNull;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Mends a segment's files from a sound copy, and its index from the segment if there is none. It writes in place and
 * only bytes that it has verified, so reads and appends go on meanwhile, and a crash does no further harm. Make it on
 * the lane's loop, and run it on any thread.
 */
public final class SegmentRepair {
    private final SegmentStore store;
    private final Disk disk;
    private final SegmentAudit audit;
    private final Segment segment;
    private final long firstAppendMillis;
    private final long lastAppendMillis;
    private final Map<String, SegmentCopy.Source> sources = new LinkedHashMap<>();

    /** @param replicas the other replicas' files, by a name for the log */
    public SegmentRepair(SegmentStore store, SegmentAudit audit, Map<String, SegmentCopy.Source> replicas) {
        this.store = store;
        this.audit = audit;
        disk = store.disk();
        segment = audit.segment;
        firstAppendMillis = segment.firstAppendMillis();
        lastAppendMillis = segment.lastAppendMillis();
        sources.putAll(replicas);
        if (segment.isUploaded() && store.archive() != null) {
            sources.put("the object store", sourceOf(segment.object()));
        }
    }

    private SegmentCopy.Source sourceOf(ArchivedObject object) {
        return (file, position, maxBytes) -> {
            long start = file.equals(segment.data.fileName()) ? 0 : audit.extent.dataBytes();
            ByteBuffer piece = ByteBuffer.allocate(maxBytes);
            requireNonNull(store.archive()).read(object, piece, start + position);
            return piece.clear();
        };
    }

    /** Returns where the sound bytes came from, and throws if the records are still damaged. Blocks. */
    public String run() throws IOException {
        try {
            String origin = "the segment itself";
            if (!mendsAlone(segment.data)) {
                origin = copyFromAnySource(segment.data);
            }
            if (!mendsAlone(segment.index) && !copiesIndex()) {
                rebuildIndex();
            }
            disk.syncDirectory(store.directory());
            return origin;
        } finally {
            if (segment.data.removed) {
                // A delete has overtaken the repair, which may have made the files again.
                store.deleteFilesOf(segment);
            }
        }
    }

    /** Puts right what needs no other copy: the file's header, and one offset or epoch. */
    private boolean mendsAlone(SegmentFile file) throws SyncFailedException {
        try (DiskFile opened = disk.open(file.path())) {
            opened.write(file.kind.header(), 0);
            if (file.kind == FileKind.SEGMENT) {
                new HeaderRepair(audit, opened).run();
            }
            audit.verify(disk, file, file.path());
            opened.sync();
            return true;
        } catch (SyncFailedException failure) {
            throw failure;
        } catch (IOException damage) {
            return false;
        }
    }

    /** No hash covers an index, and after a compaction another replica may have other rows under the same name. */
    private boolean copiesIndex() throws SyncFailedException {
        if (segment.isRewritten()) {
            return false;
        }
        try {
            copyFromAnySource(segment.index);
            return true;
        } catch (SyncFailedException failure) {
            throw failure;
        } catch (IOException noCopy) {
            return false;
        }
    }

    private void rebuildIndex() throws IOException {
        try (DiskFile data = disk.open(segment.data.path());
                DiskFile index = disk.openOrCreate(segment.index.path())) {
            new IndexRebuild(audit, data, index).run(firstAppendMillis, lastAppendMillis);
        }
    }

    /** Replicas may each be damaged elsewhere, so this takes only the batches that are bad here. Returns whether that mends all. */
    private boolean patchesFrom(Path staged) throws IOException {
        long length = audit.lengthOf(segment.data);
        try (DiskFile theirs = disk.open(staged);
                DiskFile own = disk.openOrCreate(segment.data.path())) {
            SegmentCheck offered = new SegmentCheck(staged, theirs, 0, length);
            SegmentCheck held = new SegmentCheck(segment.data.path(), own, 0, length);
            for (long position = FileKind.HEADER_BYTES; position < length; ) {
                BatchHeader batch = held.soundHeaderAt(position);
                if (batch == null) {
                    batch = offered.soundHeaderAt(position);
                    if (batch == null) {
                        break;
                    }
                    ByteBuffer bytes = ByteBuffer.allocate(batch.sizeInBytes());
                    theirs.read(bytes, position);
                    own.write(bytes.flip(), position);
                }
                position += batch.sizeInBytes();
            }
        }
        return mendsAlone(segment.data);
    }

    private String copyFromAnySource(SegmentFile file) throws IOException {
        List<String> failures = new ArrayList<>();
        long length = audit.lengthOf(file);
        Path staged = SegmentCopy.stagedPathOf(store.directory(), file, 0);
        for (Map.Entry<String, SegmentCopy.Source> source : sources.entrySet()) {
            try {
                if (!store.hasRoomFor(length)) {
                    throw new IOException("the disk has no room for " + length + " bytes");
                }
                try (DiskFile out = disk.openOrCreate(staged)) {
                    SegmentCopy.fetch(source.getValue(), file, 0, length, out);
                }
                if (file.kind == FileKind.SEGMENT && !segment.isRewritten() && patchesFrom(staged)) {
                    return source.getKey();
                }
                audit.verify(disk, file, staged);
                SegmentCopy.writeInto(disk, staged, length, file.path(), 0);
                return source.getKey();
            } catch (SyncFailedException failure) {
                throw failure;
            } catch (IOException failure) {
                failures.add("from " + source.getKey() + ", " + failure.getMessage());
            } finally {
                disk.deleteIfExists(staged);
            }
        }
        throw new IOException(failures.isEmpty() ? "there is no other copy" : String.join("; ", failures));
    }
}
