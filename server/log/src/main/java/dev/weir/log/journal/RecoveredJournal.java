package dev.weir.log.journal;

/** What recovery found in a journal's directory, with a file ready for the next term. */
public final class RecoveredJournal {
    final JournalFilePool.Start files;
    final long lastIndex;
    final int lastTerm;
    final int lastCrc;

    RecoveredJournal(JournalFilePool.Start files, long lastIndex, int lastTerm, int lastCrc) {
        this.lastCrc = lastCrc;
        this.files = files;
        this.lastIndex = lastIndex;
        this.lastTerm = lastTerm;
    }

    /** Entries that were acknowledged unsynced may be gone, and clients learn that from the epoch. */
    public int nextTerm() {
        return lastTerm + 1;
    }
}
