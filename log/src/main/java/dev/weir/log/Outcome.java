package dev.weir.log;

/** How a proposed command ended. */
public enum Outcome {
    /** Committed and applied. */
    APPLIED,
    /** Refused for lack of disk space. Nothing was stored, and a retry may succeed. */
    DISK_FULL,
    /** Refused because the lane has stopped. Nothing was stored. */
    OFFLINE,
    /** The lane stopped with the command in its journal: it may or may not be applied after a restart. */
    UNKNOWN
}
