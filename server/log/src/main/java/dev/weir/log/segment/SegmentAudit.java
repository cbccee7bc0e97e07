package dev.weir.log.segment;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a segment's files must hold, fixed at one moment, and a check of that. Any one thread may run it, once all that
 * the segment then had is in its files.
 */
public final class SegmentAudit {
    final Segment segment;
    final SegmentExtent extent;
    final long contentHash;
    private long dataPosition = FileKind.HEADER_BYTES;
    private long indexPosition = FileKind.HEADER_BYTES;
    private long hashSoFar;

    public SegmentAudit(Segment segment) {
        this.segment = segment;
        extent = segment.extent();
        contentHash = segment.contentHash();
    }

    /** Call this before the replay. */
    public static Map<Segment, SegmentAudit> ofCheckpointed(List<Segment> segments) {
        return segments.stream().collect(Collectors.toMap(segment -> segment, SegmentAudit::new));
    }

    /** Leaves out what is only in the object store, and what a start would write again from the journal. */
    public static List<SegmentAudit> ofLive(List<Segment> live, Map<Segment, SegmentAudit> checkpointed) {
        return live.stream()
                .filter(Segment::isLocal)
                .flatMap(segment -> Stream.ofNullable(
                        segment.isRewritten() ? new SegmentAudit(segment) : checkpointed.get(segment)))
                .toList();
    }

    public Segment segment() {
        return segment;
    }

    public long endOffset() {
        return extent.endOffset();
    }

    public long bytes() {
        return lengthOf(segment.data) + lengthOf(segment.index);
    }

    long lengthOf(SegmentFile file) {
        return file.kind == FileKind.SEGMENT ? extent.dataBytes() : IndexRow.positionOf(extent.indexRows());
    }

    /** Reads both files, and throws unless they are sound. Blocks. */
    public void run(Disk disk) throws IOException {
        verify(disk, segment.data, segment.data.path());
        verify(disk, segment.index, segment.index.path());
    }

    /** Throws unless the file at the path is a sound copy of this one of the segment's. Blocks. */
    void verify(Disk disk, SegmentFile file, Path path) throws IOException {
        try (DiskFile opened = open(disk, path)) {
            SegmentCheck check = checkOf(file, path, opened, FileKind.HEADER_BYTES);
            if (file.kind == FileKind.SEGMENT) {
                check.verifyBatches(0, contentHash);
            } else {
                check.verifyRows();
            }
        }
    }

    /** Verifies about this many further bytes, and returns how many it did, which is 0 at the end. Blocks. */
    public long step(Disk disk, int maxBytes) throws IOException {
        long before = dataPosition + indexPosition;
        SegmentFile file = dataPosition < extent.dataBytes() ? segment.data : segment.index;
        try (DiskFile opened = open(disk, file.path())) {
            if (file.kind == FileKind.SEGMENT) {
                SegmentCheck check = checkOf(file, file.path(), opened, dataPosition);
                hashSoFar = check.verifyBatches(hashSoFar, contentHash, dataPosition + maxBytes);
                dataPosition = check.position();
            } else {
                SegmentCheck check = checkOf(file, file.path(), opened, indexPosition);
                check.verifyRows(indexPosition + maxBytes);
                indexPosition = check.position();
            }
        }
        return dataPosition + indexPosition - before;
    }

    public boolean isFinished() {
        return indexPosition == lengthOf(segment.index);
    }

    private static DiskFile open(Disk disk, Path path) throws IOException {
        try {
            return disk.open(path);
        } catch (NoSuchFileException missing) {
            throw new DamagedFileException(path, 0, "the file is missing");
        }
    }

    private SegmentCheck checkOf(SegmentFile file, Path path, DiskFile opened, long from) throws IOException {
        file.kind.checkHeader(path, opened);
        return new SegmentCheck(path, opened, from, lengthOf(file));
    }
}
