package dev.weir.log.journal;

import java.nio.ByteBuffer;

/** A command on its way into a journal. Exactly one of the last three methods is called, on the journal's loop. */
public interface JournalProposal {
    int sizeInBytes();

    void writeTo(ByteBuffer out);

    /** If false, the command commits once the operating system has it, and power loss may undo it. */
    boolean needsSync();

    void committed(JournalEntry entry);

    /** The disk would not take it, and it will never commit. */
    void refused();

    /** The journal stopped first, or its node stopped leading. The command may or may not commit. */
    void abandoned();
}
