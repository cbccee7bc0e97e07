package dev.weir.log.journal;

import dev.weir.log.disk.FilePlace;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A committed command. The payload is valid only during the call that delivers it, and must not be changed.
 *
 * @param place where the payload lies, if a segment had better refer to it there than copy it
 */
public record JournalEntry(
        JournalIndex index,
        int term,
        ByteBuffer payload,
        @Nullable FilePlace place) {
    public JournalEntry(JournalIndex index, int term, ByteBuffer payload) {
        this(index, term, payload, null);
    }

    public JournalEntry at(@Nullable FilePlace stored) {
        return stored == null ? this : new JournalEntry(index, term, payload, stored);
    }
}
