package dev.weir.log.journal;

import java.nio.ByteBuffer;

/** A committed command. The payload is valid only during the call that delivers it, and must not be changed. */
public record JournalEntry(JournalIndex index, int term, ByteBuffer payload) {}
