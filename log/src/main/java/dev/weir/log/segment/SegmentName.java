package dev.weir.log.segment;

import dev.weir.log.PartitionId;
import dev.weir.log.disk.FileKind;

/** Names a segment's two files. Rewriting a segment gives it the next generation, so a name never changes its bytes. */
record SegmentName(PartitionId partition, long baseOffset, int generation) {
    private static final String DATA_SUFFIX = ".log";
    private static final String INDEX_SUFFIX = ".index";

    String stem() {
        return partition + "-" + baseOffset + "-" + generation;
    }

    String fileName(FileKind kind) {
        return stem() + (kind == FileKind.SEGMENT ? DATA_SUFFIX : INDEX_SUFFIX);
    }

    static boolean isSegmentFile(String fileName) {
        return fileName.endsWith(DATA_SUFFIX) || fileName.endsWith(INDEX_SUFFIX);
    }
}
