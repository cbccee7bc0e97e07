package dev.weir.log.journal;

/** A position in a journal, counted in entries from 1. It has nothing to do with Kafka offsets. */
public record JournalIndex(long value) {
    /** Before the first entry. */
    public static final JournalIndex NONE = new JournalIndex(0);
}
