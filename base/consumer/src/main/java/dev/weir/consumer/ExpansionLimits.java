package dev.weir.consumer;

/**
 * How far records may expand, by compression or by their headers. Other records are bounded by the size of a fetch.
 *
 * @param recordBytes for one record
 * @param pollBytes for the records of one poll together, unless there is only one
 * @param emptiesOversized whether a record over the limit comes without its key, value and headers, in place of stopping its partition
 */
public record ExpansionLimits(int recordBytes, long pollBytes, boolean emptiesOversized) {
    public static ExpansionLimits refusingAbove(long recordBytes, long pollBytes) {
        return new ExpansionLimits((int) Math.min(recordBytes, 1 << 30), pollBytes, false);
    }

    /** For a reader that needs only offsets and timestamps. */
    public static ExpansionLimits emptyingAbove(int recordBytes, long pollBytes) {
        return new ExpansionLimits(recordBytes, pollBytes, true);
    }
}
