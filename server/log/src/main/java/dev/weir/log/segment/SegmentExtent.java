package dev.weir.log.segment;

/** How far a segment reaches: the next offset, the data file's length and the number of index rows. */
record SegmentExtent(long endOffset, int dataBytes, int indexRows) {}
