package dev.weir.log.partition;

import static dev.weir.log.Invariants.invariant;

/**
 * What decides which records a pass keeps. With the same scope and the same log, it keeps the same ones.
 *
 * @param startOffset records below it are deleted already, and go
 * @param keysFrom committed records from here up to {@code keysTo} supersede the earlier ones of their keys
 * @param keysTo nothing is removed from here on
 * @param horizon tombstones and markers below it go
 */
public record CompactionScope(long startOffset, long keysFrom, long keysTo, long horizon) {
    public CompactionScope {
        invariant(keysFrom <= keysTo, "a compaction's range ends before it begins");
        invariant(horizon <= keysFrom, "a tombstone would go before the records that it deletes");
    }

    public boolean hasKeyOf(long offset) {
        return offset >= keysFrom && offset < keysTo;
    }

    public CompactionScope withKeysTo(long offset) {
        return new CompactionScope(startOffset, keysFrom, offset, horizon);
    }
}
