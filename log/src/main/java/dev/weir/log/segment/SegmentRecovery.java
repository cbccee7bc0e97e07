package dev.weir.log.segment;

import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.util.HashMap;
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
    private final Map<Segment, DamagedFileException> suspects = new HashMap<>();

    public SegmentRecovery(SegmentStore store, Iterable<Segment> checkpointed) throws IOException {
        this.store = store;
        sizes = store.disk().list(store.directory());
        for (Segment segment : checkpointed) {
            if (segment.isLocal()) {
                checkLengths(segment);
            }
        }
    }

    private void checkLengths(Segment segment) {
        checkLength(segment, segment.data, segment.written().dataBytes());
        checkLength(segment, segment.index, indexBytes(segment));
    }

    private static long indexBytes(Segment segment) {
        return IndexRow.positionOf(segment.written().indexRows());
    }

    private void checkLength(Segment segment, SegmentFile file, long expected) {
        long size = sizes.getOrDefault(file.fileName(), 0L);
        if (size < expected) {
            String finding = sizes.containsKey(file.fileName()) ? "the file ends there" : "the file is missing";
            suspects.putIfAbsent(
                    segment,
                    new DamagedFileException(
                            file.path(), size, finding + ", but the checkpoint holds " + expected + " bytes of it"));
        }
    }

    /** Call this after each replayed entry, to keep memory bounded. */
    public void flushIfDue() {
        // On a full disk, segments that the journal has deleted by now must make room for the rest.
        List<Segment> dead = store.isFailing() ? store.takeDead() : List.of();
        if (store.isFailing() ? !dead.isEmpty() : store.hasGatheredEnough()) {
            // Writing to a short file would hide the damage from the next start.
            Flush flush = store.plan(segment -> !suspects.containsKey(segment), dead);
            flush.run();
            store.absorb(flush);
        }
    }

    /**
     * Throws if a segment that is still needed is damaged. Otherwise removes whatever no segment accounts for, and returns
     * the uploaded segments whose files have left the disk since the checkpoint.
     */
    public Set<Segment> finish(Iterable<Segment> live) throws IOException {
        Set<Segment> evicted = new HashSet<>();
        for (Segment segment : live) {
            if (segment.isRewritten() && segment.isLocal()) {
                // The replay may have brought it in.
                checkLengths(segment);
            }
            DamagedFileException damage = suspects.get(segment);
            if (damage != null && segment.isUploaded()) {
                evicted.add(segment);
            } else if (damage != null) {
                throw damage;
            }
        }
        evicted.forEach(store::forget);
        for (Segment segment : live) {
            if (segment.isLocal()) {
                cutBack(segment.data, segment.written().dataBytes());
                cutBack(segment.index, indexBytes(segment));
            }
        }
        for (Segment segment : store.takeDead()) {
            store.deleteFilesOf(segment);
        }
        for (String orphan : sizes.keySet()) {
            if (SegmentName.isSegmentFile(orphan)) {
                store.disk().deleteIfExists(store.directory().resolve(orphan));
            }
        }
        return evicted;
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
