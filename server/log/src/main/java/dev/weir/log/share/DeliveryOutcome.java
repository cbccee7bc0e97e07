package dev.weir.log.share;

/** How a delivery to a share group ended. The order gives the stored codes. */
public enum DeliveryOutcome {
    ACCEPTED,
    REJECTED,
    /** It was given back, or its lock ran out, and it will be delivered again. */
    RELEASED,
    /** It was released after the last delivery that its group allows. */
    EXHAUSTED,
    /** The offset has no record for this group: it is a marker, was aborted, or was taken by compaction. */
    SKIPPED,
    /** DeleteRecords or retention took it before it was finished. */
    DELETED
}
