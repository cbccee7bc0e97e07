package dev.weir.log.journal;

/**
 * The disk space of a journal that its lane must budget for, which is so on a single node. A replicated journal has no
 * such side: it is cut when the other replicas allow, and its node keeps the disk's floor free instead of a reserve.
 */
public interface JournalSpace {
    /** How much can be appended without taking any more disk space. */
    long prewrittenBytes();

    /** The bytes that only a checkpoint can free. */
    long retainedBytes();

    /** False while the disk refuses the journal its next file. */
    boolean canGrow();

    /** Whether a write has failed, and none has succeeded since. */
    boolean isStalled();

    /** A checkpoint covers the entries up to this one, so their files may be reused. */
    void release(JournalIndex checkpointed);
}
