package dev.weir.log.journal;

/** Commits proposals in the order in which they were appended. */
public interface Journal {
    /** Whether no other node can have committed anything that is not applied here. Callable from any thread. */
    boolean holdsLease();

    /** Copies the proposal's bytes before it returns. The caller bounds {@link #uncommittedBytes()}. */
    void append(JournalProposal proposal);

    long uncommittedBytes();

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

    /** Upkeep, about once a second. With {@code shrink}, gives disk space back instead of keeping it for reuse. */
    void tick(boolean shrink);

    /** Commits and syncs what was appended, and then stops. */
    void close(Runnable done);

    /** Stops at once, abandoning what has not committed. */
    void abort();

    /** What a journal tells its lane. */
    interface Listener {
        /** A group of proposals has committed, or a write has failed. */
        void progressed();

        /** The journal has stopped, and nothing more will commit. */
        void failed(Throwable cause);
    }
}
