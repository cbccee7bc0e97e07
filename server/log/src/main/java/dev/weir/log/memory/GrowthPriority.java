package dev.weir.log.memory;

/** Who is refused first as the budget fills. */
public enum GrowthPriority {
    /** Much at once, or more of what there is much of. It leaves room for others. */
    BULK,
    NEW,
    /** Of what was admitted before, as in a rebalance or a transaction. It may overdraw the budget a little. */
    ONGOING;

    private static final long BULK_BYTES = 256 * 1024;

    public static GrowthPriority ofNew(long bytes) {
        return bytes > BULK_BYTES ? BULK : NEW;
    }
}
