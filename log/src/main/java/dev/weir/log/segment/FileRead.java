package dev.weir.log.segment;

import java.io.IOException;

/** Batches that are in a segment's file. It may be handed to any thread. */
public final class FileRead implements SegmentRead {
    private final SegmentView segment;
    private final long offset;
    private final long limitOffset;

    FileRead(SegmentView segment, long offset, long limitOffset) {
        this.segment = segment;
        this.offset = offset;
        this.limitOffset = limitOffset;
    }

    /** Whether it waits for the object store. */
    public boolean isRemote() {
        return segment.isRemote();
    }

    /**
     * Chooses the batches that fit; with {@code atLeastOne}, the first is taken whatever its size. Blocks, and fails
     * if the segment has been deleted meanwhile.
     */
    public FileSlice locate(int maxBytes, boolean atLeastOne) throws IOException {
        try (SegmentReader reader = segment.open()) {
            int start = reader.positionOf(offset);
            segment.readAhead(start);
            int firstBytes = reader.headerAt(start).sizeInBytes();
            long limit = (long) start + (atLeastOne ? Math.max(maxBytes, firstBytes) : maxBytes);
            Extent extent = segment.extent();
            int readableBytes = limitOffset < extent.endOffset() ? reader.positionOf(limitOffset) : extent.dataBytes();
            Span span;
            if (limit >= readableBytes) {
                span = new Span(readableBytes - start, firstBytes, Math.min(limitOffset, extent.endOffset()), false);
            } else if (limit < start + firstBytes) {
                span = new Span(0, firstBytes, offset, true);
            } else {
                int end = reader.boundaryAtOrBefore((int) limit);
                span = new Span(end - start, firstBytes, reader.headerAt(end).baseOffset(), true);
            }
            return new FileSlice(reader.leaseData(), start, span);
        }
    }
}
