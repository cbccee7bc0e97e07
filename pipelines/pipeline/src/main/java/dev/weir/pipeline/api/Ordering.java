package dev.weir.pipeline.api;

/** Which records stay in order, through the processors and at each destination. */
public enum Ordering {
    /** Those with the same key. Records with no key are unordered. */
    KEY,
    /** Those from the same partition. */
    PARTITION,
    NONE
}
