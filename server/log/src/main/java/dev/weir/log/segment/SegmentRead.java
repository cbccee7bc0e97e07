package dev.weir.log.segment;

/** Where the batches from some offset on can be had: in memory, at once, or from a file, off the loop. */
public sealed interface SegmentRead permits MemoryRead, FileRead, DerivedRead {}
