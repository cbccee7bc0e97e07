package dev.weir.log.compaction;

import dev.weir.log.batch.KeyDigest;

/** The latest offset of each key, in a table of fixed size. A key takes the same room however long it is. */
final class LatestOffsets {
    static final long NONE = -1;

    /** A digest, and the offset plus one, so that a slot of zeros is empty. */
    private static final int SLOT_LONGS = 3;

    private final long[] table;
    private final int slots;
    private int room;

    /** Holds at least one key, and takes no more memory than the most keys that can come would need. */
    LatestOffsets(long mostKeys, int maxBytes) {
        int affordable = maxBytes / (SLOT_LONGS * Long.BYTES);
        slots = (int) Math.max(2, Math.min(affordable, 2 * mostKeys));
        table = new long[slots * SLOT_LONGS];
        // Linear probing slows sharply as the table fills.
        room = (int) (slots * 4L / 5);
    }

    /** Returns false, and changes nothing, if the key is new and there is no room for it. */
    boolean put(KeyDigest key, long offset) {
        int at = slotOf(key);
        if (table[at + 2] == 0) {
            if (room == 0) {
                return false;
            }
            room--;
            table[at] = key.high();
            table[at + 1] = key.low();
        }
        table[at + 2] = offset + 1;
        return true;
    }

    /** {@link #NONE} for a key that was never put. */
    long get(KeyDigest key) {
        return table[slotOf(key) + 2] + NONE;
    }

    private int slotOf(KeyDigest key) {
        int at = Math.floorMod(key.low(), slots) * SLOT_LONGS;
        while (table[at + 2] != 0 && (table[at] != key.high() || table[at + 1] != key.low())) {
            at = at + SLOT_LONGS == table.length ? 0 : at + SLOT_LONGS;
        }
        return at;
    }
}
