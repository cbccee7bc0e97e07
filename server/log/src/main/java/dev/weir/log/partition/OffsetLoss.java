package dev.weir.log.partition;

import dev.weir.log.PartitionId;

/**
 * Offsets [from, to) of a partition that a repair cannot bring back as they were.
 *
 * @param toOffset {@link #UNKNOWN_END} if nothing says how many there were
 */
public record OffsetLoss(PartitionId partition, long fromOffset, long toOffset, Kind kind) {
    public static final long UNKNOWN_END = Long.MAX_VALUE;

    /** What becomes of them. */
    public enum Kind {
        /** Their records are gone, and every other record keeps its offset. */
        LOST,
        /** Records may be gone there. Any that follow have moved to lower offsets, and offsets will be used again. */
        MAY_BE_LOST,
        /** One producer's records there belong to a transaction whose outcome is lost, and which is now aborted. */
        ABORTED
    }
}
