package dev.weir.log.compaction;

import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentView;

/** A closed segment, as a pass sees it from its own thread. */
record CompactionInput(SegmentView view, int sizeInBytes, int records, long firstAppendMillis, long lastAppendMillis) {
    static CompactionInput of(Segment segment) {
        return new CompactionInput(
                segment.snapshot(),
                segment.sizeInBytes(),
                segment.records(),
                segment.firstAppendMillis(),
                segment.lastAppendMillis());
    }

    long baseOffset() {
        return view.baseOffset();
    }

    long endOffset() {
        return view.endOffset();
    }
}
