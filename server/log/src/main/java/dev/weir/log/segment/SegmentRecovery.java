package dev.weir.log.segment;

import static java.util.Objects.requireNonNull;

import dev.weir.log.PartitionId;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Brings a lane's segment files in line with its checkpoint and journal. A file that falls short of the checkpoint is
 * damage only if the journal does not go on to delete its segment, so judgement waits until after the replay. Nothing
 * that a reader could see is cut or deleted before then. Blocks.
 */
public final class SegmentRecovery {
    private final SegmentStore store;
    private final Map<String, Long> sizes;
    private final Set<Segment> shortOnes = new HashSet<>();
    private final Set<Segment> uploadedEarlier = new HashSet<>();

    public SegmentRecovery(SegmentStore store, Iterable<Segment> checkpointed) throws IOException {
        this.store = store;
        sizes = store.disk().list(store.directory());
        for (Segment segment : checkpointed) {
            if (segment.isLocal()) {
                checkLengths(segment);
            }
            if (segment.isLocal() && segment.isUploaded()) {
                uploadedEarlier.add(segment);
            }
        }
    }

    private void checkLengths(Segment segment) {
        if (sizes.getOrDefault(segment.data.fileName(), 0L) < segment.written().dataBytes()
                || sizes.getOrDefault(segment.index.fileName(), 0L) < indexBytes(segment)) {
            shortOnes.add(segment);
        }
    }

    private static long indexBytes(Segment segment) {
        return IndexRow.positionOf(segment.written().indexRows());
    }

    /** Call this after each replayed entry, to keep memory bounded. */
    public void flushIfDue() {
        // On a full disk, segments that the journal has deleted by now must make room for the rest.
        List<Segment> dead = store.isFailing() ? store.takeDead() : List.of();
        if (store.isFailing() ? !dead.isEmpty() : store.hasGatheredEnough()) {
            SegmentFlush flush = store.plan(dead);
            flush.run();
            store.absorb(flush);
        }
    }

    /** Makes all that has been replayed durable in its segments. */
    public void flushAndSync() throws IOException {
        SegmentFlush flush = store.plan(List.of());
        flush.run();
        if (!store.absorb(flush)) {
            throw requireNonNull(flush.failure);
        }
        store.takeUnsynced().run(() -> false);
    }

    /**
     * Removes whatever no segment accounts for, and returns the uploaded segments whose files have left the disk since
     * the checkpoint. A damaged segment is left for the lane to repair, and stops only the reads that need it.
     */
    public Set<Segment> finish(Iterable<Segment> live) throws IOException {
        Set<Segment> evicted = new HashSet<>();
        Set<PartitionId> damaged = new HashSet<>();
        for (Segment segment : live) {
            if (segment.isRewritten() && segment.isLocal()) {
                // The replay may have brought it in.
                checkLengths(segment);
            }
            // An eviction removes whole files. Records that are still here may be the last copy.
            if (segment.isLocal() && segment.isUploaded() && (isMissing(segment) || wasMadeAgain(segment))) {
                evicted.add(segment);
                store.forget(segment);
                store.deleteFilesOf(segment);
            } else if (shortOnes.contains(segment)) {
                segment.data.suspect();
                damaged.add(segment.data.name.partition());
            }
            if (segment.isLocal()) {
                cutBack(segment.data, segment.written().dataBytes());
                cutBack(segment.index, indexBytes(segment));
            }
        }
        for (Segment segment : store.takeDead()) {
            store.deleteFilesOf(segment);
        }
        store.shared().found(sizes.keySet());
        for (String orphan : sizes.keySet()) {
            SegmentName name = SegmentName.parse(orphan);
            // If a checkpoint is lost, what compaction wrote since may be the only copy of a missing segment's records.
            if (name == null
                    ? SegmentCopy.isStaged(orphan)
                    : name.generation() == 0 || !damaged.contains(name.partition())) {
                store.disk().deleteIfExists(store.directory().resolve(orphan));
            }
        }
        return evicted;
    }

    private boolean isMissing(Segment segment) {
        return shortOnes.contains(segment) && !sizes.containsKey(segment.data.fileName());
    }

    /** A replay that was cut short may have written the end of an evicted segment into a new file, which begins with a hole. */
    private boolean wasMadeAgain(Segment segment) throws IOException {
        if (uploadedEarlier.contains(segment)
                || segment.isRewritten()
                || !sizes.containsKey(segment.data.fileName())
                || segment.written().indexRows() == 0) {
            return false;
        }
        try (DiskFile file = store.disk().open(segment.data.path())) {
            ByteBuffer header = ByteBuffer.allocate(FileKind.HEADER_BYTES);
            file.read(header, 0);
            return header.getLong(0) == 0;
        }
    }

    private void cutBack(SegmentFile file, long length) throws IOException {
        Long size = sizes.remove(file.fileName());
        if (size != null && size > length) {
            try (FileCache.Lease lease = store.files().leaseOrCreate(file)) {
                lease.handle().truncate(length);
            }
        }
    }
}
