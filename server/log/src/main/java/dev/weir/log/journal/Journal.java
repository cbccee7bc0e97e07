package dev.weir.log.journal;

/** Commits proposals in the order in which they were appended. */
public interface Journal {
    /** Copies the proposal's bytes before it returns. The caller bounds {@link #uncommittedBytes()}. */
    void append(JournalProposal proposal);

    long uncommittedBytes();

    /** Upkeep, about once a second. With {@code shrink}, gives disk space back instead of keeping it for reuse. */
    void tick(boolean shrink);

    /** Stops at once, abandoning what has not committed. */
    void abort();
}
