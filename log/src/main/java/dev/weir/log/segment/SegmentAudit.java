package dev.weir.log.segment;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a segment's files must hold for the lane to be whole, fixed before a replay can add to it. */
public final class SegmentAudit {
    private final Segment segment;
    private final Extent extent;
    private final long contentHash;

    private SegmentAudit(Segment segment) {
        this.segment = segment;
        extent = segment.written();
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

    public long bytes() {
        return extent.dataBytes() + IndexRow.positionOf(extent.indexRows());
    }

    /** Reads both files, and throws unless they are sound. Blocks. */
    public void run(Disk disk) throws IOException {
        try (DiskFile data = disk.open(segment.data.path());
                DiskFile index = disk.open(segment.index.path())) {
            checkOf(segment.data, data, extent.dataBytes()).verifyBatches(0, contentHash);
            checkOf(segment.index, index, IndexRow.positionOf(extent.indexRows()))
                    .verifyRows();
        }
    }

    private static SegmentCheck checkOf(SegmentFile file, DiskFile opened, long end) throws IOException {
        file.kind.checkHeader(file.path(), opened);
        return new SegmentCheck(file.path(), opened, FileKind.HEADER_BYTES, end);
    }
}
